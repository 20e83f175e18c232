import { repairable } from "../src/model/failure.js";
import type { RulesVersion } from "../src/model/rules.js";
import type { Fallible, Run } from "../src/model/run.js";
import { Capture } from "../src/process/capture.js";
import { captureLimit, OutputScrubber } from "../src/run/output-scrubber.js";
import { observeTree } from "../src/run/output-tree.js";
import { maskOf } from "../src/scrub/rules.js";
import {
  type Serialized,
  type SerializeOptions,
  serialize,
  serializeThrown,
  Unserializable,
} from "../src/values/serialize.js";
import type { ProbeOptions } from "./options.js";
import type { TestRecorder } from "./test-recorder.js";

export type Settled = { returned: unknown } | { thrown: unknown };

/** The folders that a probe has asked for. */
export interface Folders {
  tmp?: string;
  out?: string;
}

const RULES_TIMEOUT = 30;

/** Observes a result, a folder or both, through the probe's rules. */
export function observe(
  recorder: TestRecorder,
  { result, tree: folder, rules }: { result?: Settled; tree?: string | undefined; rules: RulesVersion },
  { scrub = [], sortKeys, timeout = RULES_TIMEOUT }: ProbeOptions,
  { tmp = "", out = "" }: Folders = {},
): Run {
  const { root, settings } = recorder.file;
  const own = { root, tmp: [tmp, out] };
  const noise = { scrub, sort: false, timeout };
  const scrubber = new OutputScrubber(noise, own, settings.keep, (capture) => recorder.take(capture));

  const serialized = result && serializeResult(result, { sortKeys, rules, mask: maskOf(scrub) });
  if (serialized?.failure) return { failure: serialized.failure };
  const { format = "", bytes } = serialized?.seen ?? {};
  // A string is text like a command's output, so a json rule reads it. In any other value, those rules were its mask.
  const kind = format === "string" ? "stdout" : format.includes("/") ? "value" : "file";
  const value = bytes && {
    ...scrubber.take(Capture.of(bytes, captureLimit(noise, settings.keep)), kind),
    form: format,
  };
  const tree = folder === undefined ? undefined : observeTree(folder, scrubber, rules);
  const failure = tree?.failure ?? scrubber.finish();
  return failure ? { failure } : { seen: { value, files: new Map(), tree: tree?.seen }, own };
}

function serializeResult(result: Settled, options: SerializeOptions): Fallible<Serialized> {
  try {
    return { seen: "thrown" in result ? serializeThrown(result.thrown, options) : serialize(result.returned, options) };
  } catch (error) {
    if (!(error instanceof Unserializable)) throw error;
    return { failure: repairable("its value cannot be serialized", error.message) };
  }
}
