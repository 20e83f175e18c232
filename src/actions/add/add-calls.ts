import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import {
  type CallsFile,
  defaultCallsPath,
  parseCallsFile,
  readCallsText,
  type WrittenCall,
} from "../../languages/javascript/calls/calls-file.js";
import { readProposals } from "../../manifest/manifest.js";
import { OperatorFiles } from "../../manifest/operator-files.js";
import { type CallsSpec, isCallsSpec } from "../../manifest/schema.js";
import { misuse, Refusal } from "../../model/failure.js";
import { canonical, MANIFEST, PROPOSALS } from "../../model/paths.js";
import { type Envelope, envelope } from "../../reply/envelope.js";
import { replying } from "../../reply/errors.js";
import type { Outcome } from "../../reply/outcome.js";
import type { RunOptions } from "../../run/options.js";
import { type Session, withSession } from "../../run/session.js";
import { appendTable, appendText, callsTable, checkedEntry } from "./draft.js";
import { recordCommand } from "./record-command.js";
import { build, importsFor, tryCalls } from "./try-calls.js";

export interface AddCallsOptions extends RunOptions {
  id: string;
  /** Each is source for a calls file. */
  calls: readonly string[];
  propose?: boolean | undefined;
}

export interface AddCallsReply extends Envelope {
  /** The calls file, and the text that was appended to it. */
  file: string;
  source: string;
  /** What each new call gave, by its probe's id. */
  results: Record<string, string>;
}

/** Tries calls, and appends them to the calls file of a probe, which it declares if need be. */
export function addCalls(options: AddCallsOptions): Promise<AddCallsReply | Outcome> {
  return replying("add", () => withSession("add", options, (session) => addIn(session, options)));
}

async function addIn(session: Session, { id, calls, propose }: AddCallsOptions): Promise<AddCallsReply> {
  const { root } = session.project;
  const declared = declaredIn(MANIFEST, [...session.manifest.calls, ...session.manifest.probe], id, session);
  const spec = declared ?? specOf(id, defaultCallsPath(id));
  const proposed = propose ? declaredIn(PROPOSALS, readProposals(root), id, session) : undefined;
  const home = canonical(spec.calls);
  const beside = declared ? home.replace(/(\.calls)?\.\w+$/, ".proposed$&") : home;
  const file = propose ? canonical(proposed?.calls ?? beside) : home;
  if (propose && OperatorFiles.onDisk(root, session.manifest).includes(file))
    throw misuse("add", `${file} is the operator's`, "choose another id");

  // A proposal continues the probe's own file, so it can use that file's imports and helpers.
  const before = [...new Set([home, file])].map((path) => readCallsText(root, path) ?? "").join("\n");
  const statements = calls.map(statementOf).join("\n");
  const added = newCalls(home, before, statements);
  await build(session);
  const imports = await importsFor(statements, parseCallsFile(home, `${before}\n${statements}`).scope, spec, session);
  const source = [...imports, statements].join("\n");
  const results = await tryCalls(added, parseCallsFile(home, `${before}\n${source}`).scope, spec, session);
  // Before the table is added, so that a refusal leaves nothing behind.
  session.secrets.refuseIn(file, source);
  for (const [call, text] of Object.entries(results)) {
    const leak = session.secrets.failureOf("its value", text);
    if (leak) throw new Refusal(call, leak);
  }

  if (!(propose ? proposed : declared)) appendTable(root, propose ? PROPOSALS : MANIFEST, callsTable(id, file));
  mkdirSync(dirname(join(root, file)), { recursive: true });
  const heading = file !== home && !proposed ? `// To accept these lines, move them to the end of ${home}.\n` : "";
  appendText(root, file, (text) => `${/(^|\n)$/.test(text) ? "" : "\n"}${heading}${source}\n`);
  const next = propose
    ? envelope("add", "proceed", `tell the operator that ${file} has a new call`)
    : envelope("add", "human", `check the result, commit, then run \`${recordCommand(root)}\``);
  return { ...next, file, source, results };
}

function declaredIn(
  name: string,
  specs: ReturnType<typeof readProposals>,
  id: string,
  { manifest }: Session,
): CallsSpec | undefined {
  const spec = specs.find((each) => each.id === id);
  if (spec ? isCallsSpec(spec) : !manifest.metric.some((metric) => metric.id === id)) return spec as CallsSpec;
  throw misuse("add", `${name} already has "${id}", and it is no calls file`, "choose another id");
}

function newCalls(path: string, before: string, statements: string): WrittenCall[] {
  const known = new Set(parseCallsFile(path, before).calls.map(({ name }) => name));
  const { calls } = parsedArgument(path, statements);
  const added = calls.filter(({ name }) => !known.has(name));
  if (calls.length === 0) throw misuse("add", "--call holds no call", `write one, such as --call 'parse("a")'`);
  if (added.length === calls.length) return added;
  throw misuse("add", `${calls.find(({ name }) => known.has(name))?.name} is there already`, "leave that call out");
}

/** The semicolons keep it from running on into its neighbors. */
function statementOf(call: string): string {
  return call
    .trim()
    .replace(/^(?=[([`+-])/, ";")
    .replace(/;?$/, ";");
}

function specOf(id: string, path: string): CallsSpec {
  if (id.includes("/")) throw misuse("add", `"${id}" cannot name a calls file`, "choose an id without a slash");
  return checkedEntry("add", callsTable(id, path)) as CallsSpec;
}

/** What is wrong with it is the caller's mistake, and has no place in a file. */
function parsedArgument(path: string, statements: string): CallsFile {
  try {
    return parseCallsFile(path, statements);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw misuse(
      "add",
      error.failure.cause.replace(/^.*?:\d+ /, "--call "),
      "write it as JavaScript, in single quotes",
    );
  }
}
