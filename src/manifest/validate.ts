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
  const meant = quotedByMistake(issue);
  if (meant) return { path, cause: `${name} is a ${meant} in quotes`, remedy: `drop the quotes around ${issue.input}` };
  if (issue.type === "never")
    return { path, cause: `${name} ${issue.message}`, remedy: "remove it, or make two probes" };
  if (issue.input !== undefined) return { path, cause: `${name} ${clip(issue.message, 300)}` };
  return {
    path,
    cause: `${name} is missing`,
    remedy: name === "vise" ? "start with [vise] and version = 1" : "add it",
  };
}

/** What a string would be without its quotes, if the schema wants just that. */
function quotedByMistake({ kind, input, expected }: v.BaseIssue<unknown>): "number" | "boolean" | undefined {
  if (kind !== "schema" || typeof input !== "string") return undefined;
  // valibot lists what it wants as types and literals, such as ("auto" | number) or 1.
  const wanted = expected?.split(/[()| ]+/) ?? [];
  if (/^(?:true|false)$/.test(input) && wanted.includes("boolean")) return "boolean";
  const wantsNumber = wanted.some((each) => /^(?:number|\d+)$/.test(each));
  return wantsNumber && /^[+-]?\d[\d_]{0,20}(?:\.\d{1,20})?$/.test(input) ? "number" : undefined;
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
  options?: SchemaNode[];
  getter?: (input: undefined) => SchemaNode;
}

function knownKeys(node: SchemaNode | undefined, keys: readonly string[]): string[] {
  const [key, ...rest] = keys;
  if (node?.options) return node.options.flatMap((option) => knownKeys(option, keys));
  if (!node?.entries) return node ? knownKeys(node.wrapped ?? node.item ?? node.getter?.(undefined), keys) : [];
  return key === undefined ? Object.keys(node.entries) : knownKeys(node.entries[key], rest);
}
