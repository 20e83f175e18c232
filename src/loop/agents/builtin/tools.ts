import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, relative, resolve } from "node:path";
import { toJsonSchema } from "@valibot/to-json-schema";
import { jsonSchema, type ToolSet } from "ai";
import * as v from "valibot";
import { isAmong } from "../../../model/paths.js";
import { clip } from "../../../text/phrases.js";
import { MIB, messageOf, readBounded, realPathOf } from "../../../util/files.js";
import { redact } from "../../secrets.js";
import { type Finished, howItEnded } from "../../shell/runner.js";

export interface ToolContext {
  top: string;
  root: string;
  shell(command: string, timeout: number): Promise<Finished>;
}

export interface ToolResult {
  type: "text" | "error-text";
  value: string;
}

const FILE_LIMIT = 16 * MIB;
const MOST_READ = 50_000;

const path = v.pipe(v.string(), v.description("From the working folder"));
const whole = v.pipe(v.number(), v.integer(), v.minValue(1));

function tool<Entries extends v.ObjectEntries>(
  description: string,
  entries: Entries,
  use: (input: v.InferOutput<v.ObjectSchema<Entries, undefined>>, context: ToolContext) => string | Promise<string>,
) {
  const schema = v.object(entries);
  return { description, schema, use: (input: unknown, context: ToolContext) => use(v.parse(schema, input), context) };
}

const TOOLS = new Map(
  Object.entries({
    read: tool(
      "Read a text file, or `limit` lines of it from line `offset` on.",
      { path, offset: v.optional(whole), limit: v.optional(whole) },
      ({ path, offset = 1, limit = 2000 }, context) => {
        const lines = readText(path, context).split("\n");
        const shown = clip(lines.slice(offset - 1, offset - 1 + limit).join("\n"), MOST_READ);
        const last = offset - 1 + shown.split("\n").length;
        return last < lines.length ? `${shown}\n[shown up to line ${last} of ${lines.length}]` : shown;
      },
    ),
    edit: tool(
      "Replace `old_string` in a file. It must occur exactly once, unless `replace_all` is true.",
      {
        path,
        old_string: v.pipe(v.string(), v.minLength(1)),
        new_string: v.string(),
        replace_all: v.optional(v.boolean()),
      },
      ({ path, old_string, new_string, replace_all }, context) => {
        const text = readText(path, context);
        const likeFile = (part: string): string => (text.includes("\r\n") ? part.replace(/\r?\n/g, "\r\n") : part);
        const parts = text.split(text.includes(old_string) ? old_string : likeFile(old_string));
        if (parts.length === 1) throw new Error("old_string is not in the file; read it again");
        if (parts.length > 2 && !replace_all)
          throw new Error(`old_string occurs ${parts.length - 1} times; quote more`);
        writeFileSync(confined(path, context), parts.join(likeFile(new_string)));
        return `Edited ${path}`;
      },
    ),
    write: tool(
      "Create a file, or replace all of one.",
      { path, content: v.string() },
      ({ path, content }, context) => {
        const file = confined(path, context);
        mkdirSync(dirname(file), { recursive: true });
        writeFileSync(file, content);
        return `Wrote ${path}`;
      },
    ),
    bash: tool(
      "Run a shell command in the working folder. `timeout` is in seconds, 120 by default. Nothing outlives the call.",
      { command: v.string(), timeout: v.optional(whole) },
      async ({ command, timeout = 120 }, context) => {
        const finished = await context.shell(command, Math.min(timeout, 1800));
        return `${finished.output}\n[${howItEnded(finished)}]`.trimStart();
      },
    ),
  }),
);

/** Without `execute`: a tool runs only once its request has arrived whole. */
export const DECLARED_TOOLS: ToolSet = Object.fromEntries(
  [...TOOLS].map(([name, { description, schema }]) => [
    name,
    { description, inputSchema: jsonSchema(toJsonSchema(schema) as Parameters<typeof jsonSchema>[0]) },
  ]),
);

/** A mistake goes back to the model, which can correct it. */
export async function useTool(name: string, input: unknown, context: ToolContext): Promise<ToolResult> {
  try {
    const known = TOOLS.get(name);
    if (!known) throw new Error(`there is no such tool; use ${[...TOOLS.keys()].join(", ")}`);
    return { type: "text", value: redact(await known.use(input, context)) || "[empty]" };
  } catch (error) {
    return { type: "error-text", value: messageOf(error) };
  }
}

function confined(path: string, { root, top }: ToolContext): string {
  const real = realPathOf(resolve(root, path));
  if (isAmong(real, [top]) && !relative(top, real).toLowerCase().split("/").includes(".git")) return real;
  throw new Error(`${path} is outside the worktree`);
}

function readText(path: string, context: ToolContext): string {
  const bytes = readBounded(confined(path, context), FILE_LIMIT);
  if (!bytes) throw new Error(`there is no file ${path}`);
  // Fatal, since editing anything but UTF-8 would corrupt it.
  return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
}
