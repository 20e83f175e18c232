import * as v from "valibot";
import { clip } from "../text/phrases.js";
import { nearest } from "../text/suggest.js";
import type { KeyPath } from "./key-lines.js";

interface Mistake {
  path: KeyPath;
  cause: string;
  remedy?: string;
}

/** Checks what a user wrote against a schema, and puts its first mistake into plain words. */
export function validate<Schema extends v.GenericSchema>(
  schema: Schema,
  data: unknown,
  toError: (mistake: Mistake) => Error,
): v.InferOutput<Schema> {
  const result = v.safeParse(schema, data);
  if (result.success) return result.output;
  // A misspelt key is also a missing one, and the misspelling is the better thing to hear about.
  throw toError(mistakeOf(schema, result.issues.find(isUnknownKey) ?? result.issues[0]));
}

function mistakeOf(schema: v.GenericSchema, issue: v.BaseIssue<unknown>): Mistake {
  const path = (issue.path ?? []).map(({ key }) => (typeof key === "number" ? key : String(key)));
  const keys = path.filter((key) => typeof key === "string");
  const name = clip(keys.join("."), 100) || "it";
  if (isUnknownKey(issue)) {
    const guess = nearest(keys.at(-1) ?? "", knownKeys(schema, keys.slice(0, -1)));
    return { path, cause: `unknown key ${name}`, remedy: `remove it, or use the nearest known key, "${guess}"` };
  }
  if (issue.input !== undefined) return { path, cause: `${name} ${clip(issue.message, 300)}` };
  return {
    path,
    cause: `${name} is missing`,
    remedy: name === "vise" ? "start with [vise] and version = 1" : "add it",
  };
}

function isUnknownKey(issue: v.BaseIssue<unknown>): boolean {
  return issue.type === "strict_object" && issue.expected === "never";
}

/** The parts of a valibot schema that lead to other schemas. */
interface SchemaNode {
  type: string;
  entries?: Record<string, SchemaNode>;
  wrapped?: SchemaNode;
  item?: SchemaNode;
}

function knownKeys(node: SchemaNode | undefined, keys: readonly string[]): string[] {
  const [key, ...rest] = keys;
  if (!node?.entries) return node ? knownKeys(node.wrapped ?? node.item, keys) : [];
  return key === undefined ? Object.keys(node.entries) : knownKeys(node.entries[key], rest);
}
