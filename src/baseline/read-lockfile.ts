import * as v from "valibot";
import type { Baseline, FrozenProbe } from "../model/baseline.js";
import { forOperator, Refusal } from "../model/failure.js";
import type { Content } from "../model/observation.js";
import { canonical, LOCKFILE } from "../model/paths.js";
import { CURRENT_RULES } from "../model/rules.js";
import { hasConflictMarkers } from "../text/document-text.js";
import { hasDuplicateKey } from "../text/json.js";
import { clip } from "../text/phrases.js";
import { messageOf } from "../util/files.js";
import { blobPath } from "./blobs.js";
import { parseCallList } from "./call-lists.js";
import { lockfileSchema, type ProbeEntry } from "./lockfile-schema.js";

/** A baseline that is broken, as opposed to one from a newer vise. A previewed recording may replace it. */
export class DamagedBaseline extends Refusal {
  constructor(cause: string, { mayBeMerged = false } = {}) {
    const rebuild = "restores it from git, or rebuilds it with `vise record --preview` and the command that prints";
    const remedy = mayBeMerged
      ? `after a merge or rebase the operator runs \`vise merge\`, and otherwise ${rebuild}`
      : `the operator ${rebuild}`;
    super(LOCKFILE, forOperator(cause, remedy));
  }
}

/** Finds the blobs that list calls. */
type ListOf = (hash: string) => Buffer | undefined;

/** Stands for a list of calls that is lost or of no interest. */
export const NO_CALLS = Buffer.alloc(0);

export function parseLockfile(text: string, listOf: ListOf = () => undefined): Baseline {
  const data = parseJson(text);
  // This is how a conflict looks that was resolved by keeping both sides.
  if (hasDuplicateKey(text, data))
    throw new DamagedBaseline(`${LOCKFILE} holds a duplicate key`, { mayBeMerged: true });
  return baselineOf(data, listOf);
}

/** The blobs that `parseLockfile` will ask for. */
export function callListHashes(text: string): string[] {
  const hashes = text.includes('"calls"')
    ? v.safeParse(lockfileSchema.entries.calls, Object(parseJson(text)).calls)
    : undefined;
  return hashes?.success ? [...(hashes.output?.values() ?? [])] : [];
}

/** One test file's part of the baseline. Every Vitest worker asks, so the other entries are not looked at. */
export function parseLockfileFor(text: string, file: string): Baseline {
  const { probes = {}, ...rest } = Object(parseJson(text));
  const own = Object.entries(Object(probes)).filter(([, entry]) => Object(entry).file === file);
  return baselineOf({ ...rest, probes: Object.fromEntries(own) }, () => NO_CALLS);
}

function baselineOf(data: unknown, listOf: ListOf): Baseline {
  const result = v.safeParse(lockfileSchema, data, { abortEarly: true });
  if (!result.success) throw explain(result.issues[0]);
  const { fingerprint, probes = [], calls = [], metrics = [] } = result.output;
  const { setup, vitest, env = new Map(), ...rest } = fingerprint;
  return {
    fingerprint: { ...rest, env, setupHash: setup, vitestHash: vitest },
    protected: result.output.protected ?? new Map(),
    probes: new Map([
      ...[...probes].map(([id, entry]) => [id, frozenProbe(entry)] as const),
      ...[...calls].flatMap(([id, hash]) => frozenCalls(id, hash, listOf(hash))),
    ]),
    metrics: new Map(
      [...metrics].map(([id, { run_hash, value, tool_version }]) => [
        id,
        { runHash: run_hash, value, toolVersion: tool_version },
      ]),
    ),
  };
}

function frozenCalls(id: string, hash: string, list: Buffer | undefined): [string, FrozenProbe][] {
  const damaged = (how: string): Refusal =>
    new DamagedBaseline(`the baseline has a damaged blob: ${blobPath(hash)} ${how}`, { mayBeMerged: true });
  if (!list) throw damaged("is missing or altered");
  try {
    return parseCallList(id, list.toString());
  } catch (error) {
    const novelty = v.isValiError(error) && noveltyOf(error.issues[0], placeOf(error.issues[0]));
    throw novelty ? fromNewerVise(novelty) : damaged(`is no list of calls (${clip(messageOf(error), 100)})`);
  }
}

function parseJson(text: string): unknown {
  if (hasConflictMarkers(text)) throw new DamagedBaseline(`${LOCKFILE} holds a merge conflict`, { mayBeMerged: true });
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new DamagedBaseline(`${LOCKFILE} is not valid JSON (${clip(messageOf(error), 100)})`);
  }
}

function placeOf({ path }: v.BaseIssue<unknown>): string {
  return clip((path ?? []).map(({ key }) => String(key)).join("."), 200);
}

function explain(issue: v.BaseIssue<unknown>): Refusal {
  const place = placeOf(issue);
  const novelty = noveltyOf(issue, place);
  if (!novelty) {
    return new DamagedBaseline(
      `${LOCKFILE} is malformed at ${place ? `"${place}"` : "its top"} (${clip(issue.message, 100)})`,
    );
  }
  return fromNewerVise(novelty);
}

function fromNewerVise(novelty: string): Refusal {
  const remedy = "upgrade vise; if the file was edited by hand, restore it from git";
  return new Refusal(LOCKFILE, forOperator(`${LOCKFILE} ${novelty}, so a newer vise wrote it`, remedy));
}

/** What only a newer vise would have written. */
function noveltyOf({ expected, input, path }: v.BaseIssue<unknown>, place: string): string | undefined {
  if (expected === "never") return `has the unknown field "${place}"`;
  if (typeof input !== "number") return undefined;
  if (place === "v" && input > 1) return `is format version ${input}`;
  const isRules = place === "rules" || (path?.length === 3 && path[2]?.key === "rules");
  return isRules && input > CURRENT_RULES ? `has an entry with rules ${input}` : undefined;
}

function frozenProbe(entry: ProbeEntry): FrozenProbe {
  const { file, project, exit, stdout, stderr, value, files = [], tree } = entry;
  const treeEntry = ([path, hash]: [string, string]): [string, Content] => [
    path,
    { hash, large: entry.tree_large?.get(path) ?? false, form: entry.tree_form?.get(path) },
  ];
  return {
    runHash: entry.run_hash,
    rules: entry.rules,
    source: file === undefined ? undefined : { file, project, case: entry.case, code: entry.code },
    deps: new Map([...(entry.deps ?? [])].map(([path, hash]) => [canonical(path), hash])),
    pin: entry.pin && { specs: entry.pin.specs ?? new Map(), accepted: entry.pin.accepted },
    recordedCommit: entry.recorded_commit,
    observation: {
      exit,
      ...(stdout && { stdout: { hash: stdout, large: entry.stdout_large } }),
      ...(stderr && { stderr: { hash: stderr, large: entry.stderr_large } }),
      ...(value && { value: { hash: value, large: entry.value_large, form: entry.value_form } }),
      files: new Map(
        [...files].map(([path, hash]) => [canonical(path), { hash, large: entry.files_large?.get(path) ?? false }]),
      ),
      ...(tree && { tree: new Map([...tree].map(treeEntry)) }),
    },
  };
}
