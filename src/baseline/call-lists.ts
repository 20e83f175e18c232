// The calls of one file are stored together, in one blob that a person can read. docs/formats.md has its format.

import * as v from "valibot";
import type { Baseline, FrozenProbe } from "../model/baseline.js";
import { forOperator, Refusal } from "../model/failure.js";
import { type Content, isCallResult, NOTHING_OBSERVED } from "../model/observation.js";
import { orderedJson, sortedMap, withoutEmpty } from "../text/json.js";
import { sortedEntries } from "../text/order.js";
import { MIB } from "../util/files.js";
import { hashOf } from "../util/hash.js";
import { append } from "../util/lists.js";
import { callHeadingSchema } from "./lockfile-schema.js";

type Entry = [id: string, probe: FrozenProbe];

const LIST_LIMIT = 128 * MIB;
const HEADING = "# ";
const INDENT = "  ";
const NO_LINE_BREAK = "\\ no line break at the end";
const LARGE = "\\ too large to keep: ";

const formatted = new WeakMap<Baseline["probes"], Map<string, { hash: string; bytes: Buffer }>>();

/** Each calls file's blob, by the id of its [[probe]]. */
export function callListsOf({ probes }: Baseline): ReadonlyMap<string, { hash: string; bytes: Buffer }> {
  const known = formatted.get(probes);
  if (known) return known;
  const files = new Map<string, Entry[]>();
  for (const [id, probe] of probes) {
    if (isCallResult(probe.observation.value)) append(files, id.slice(0, id.indexOf(":")), [id, probe]);
  }
  const lists = new Map(
    [...files].map(([file, entries]) => {
      const bytes = Buffer.from(formatCallList(file, entries));
      return [file, { hash: hashOf(bytes), bytes }];
    }),
  );
  formatted.set(probes, lists);
  return lists;
}

function formatCallList(file: string, entries: readonly Entry[]): string {
  if (entries.reduce((sum, [, { observation }]) => sum + (observation.value?.text?.length ?? 0), 0) > LIST_LIMIT) {
    const cause = `the results of its calls are over the limit of ${LIST_LIMIT / MIB} MiB`;
    throw new Refusal(file, forOperator(cause, "lower [vise] keep, or split the calls file"));
  }
  const sections = new Map<string, string[]>();
  for (const [id, probe] of sortedEntries(entries)) {
    const name = id.slice(file.length + 1);
    const title = /^[\s"#\\]|[\n\p{Cs}]|^$/u.test(name) ? JSON.stringify(name) : name;
    append(sections, headingOf(probe), `${title}\n${resultLines(probe.observation.value as Content)}`);
  }
  return [...sections].flatMap(([heading, calls]) => [`${HEADING}${heading}\n`, ...calls]).join("\n");
}

function headingOf({ runHash, rules, deps, recordedCommit, node, observation }: FrozenProbe): string {
  return orderedJson(
    withoutEmpty({
      run_hash: runHash,
      rules,
      deps: sortedMap(deps),
      recorded_commit: recordedCommit,
      node,
      value_form: observation.value?.form,
    }),
  );
}

function resultLines({ hash, text }: Content): string {
  if (text === undefined) return `${LARGE}${hash}\n`;
  const lines = text.split("\n").map((line) => `${INDENT}${line}\n`);
  return text === "" || text.endsWith("\n") ? lines.slice(0, -1).join("") : `${lines.join("")}${NO_LINE_BREAK}\n`;
}

/** It throws where the text is no list of calls. */
export function parseCallList(file: string, list: string): Entry[] {
  const entries: Entry[] = [];
  let heading: v.InferOutput<typeof callHeadingSchema> | undefined;
  // Every line of a result has a prefix, so only the lines between paragraphs are empty.
  for (const paragraph of list === "" ? [] : list.slice(0, -1).split("\n\n")) {
    if (paragraph.startsWith(HEADING)) {
      heading = v.parse(callHeadingSchema, JSON.parse(paragraph.slice(HEADING.length)));
      heading.deps ??= new Map();
      continue;
    }
    if (!heading?.deps) throw new Error("it does not start with a heading");
    const [title = "", ...lines] = paragraph.split("\n");
    const { run_hash: runHash, rules, deps, recorded_commit: recordedCommit, node, value_form: form } = heading;
    const observation = { ...NOTHING_OBSERVED, value: resultOf(lines, form) };
    const name = title.startsWith('"') ? JSON.parse(title) : title;
    entries.push([`${file}:${name}`, { runHash, rules, deps, recordedCommit, ...(node && { node }), observation }]);
  }
  return entries;
}

function resultOf(lines: readonly string[], form: string): Content {
  if (lines[0]?.startsWith(LARGE)) return { hash: lines[0].slice(LARGE.length), large: true, form };
  const text = lines
    .map((line) => (line === NO_LINE_BREAK ? "" : `${line.slice(INDENT.length)}\n`))
    .join("")
    .slice(0, lines.at(-1) === NO_LINE_BREAK ? -1 : undefined);
  return { hash: hashOf(text), large: false, form, text };
}
