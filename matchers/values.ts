import { setTimeout as delay } from "node:timers/promises";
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
import { serializersOf } from "./serializers.js";
import type { TestRecorder } from "./test-recorder.js";

export type Settled = { returned: unknown } | { thrown: unknown };

/** The folders that a probe has asked for. */
export interface Folders {
  tmp?: string;
  out?: string;
}

const RULES_TIMEOUT = 30;

/** Observes a result, a folder or both, through the probe's rules. It is a promise only for a value with a body. */
export function observe(
  recorder: TestRecorder,
  { result, tree: folder, rules }: { result?: Settled; tree?: string | undefined; rules: RulesVersion },
  { scrub = [], sortKeys, timeout = RULES_TIMEOUT }: ProbeOptions,
  { tmp = "", out = "" }: Folders = {},
): Run | Promise<Run> {
  const { root, settings } = recorder.file;
  const own = { root, tmp: [tmp, out] };
  const noise = { scrub, sort: false, timeout, rules };
  const scrubber = new OutputScrubber(noise, own, settings.keep, (capture) => recorder.take(capture));

  const { seen: serializers, failure } = result && rules > 1 ? serializersOf(recorder.file) : { seen: [] };
  if (failure) return { failure };
  const serialized = result && serializeResult(result, { sortKeys, rules, mask: maskOf(scrub), serializers }, timeout);
  return serialized instanceof Promise ? serialized.then(take) : take(serialized);

  function take(serialized: Fallible<Serialized> | undefined): Run {
    if (serialized?.failure) return { failure: serialized.failure };
    const { format = "", bytes, blindSpots } = serialized?.seen ?? {};
    // A string is text like a command's output, so a json rule reads it. In any other value, those rules were its mask.
    const kind = format === "string" ? "stdout" : format.includes("/") ? "value" : "file";
    const value = bytes && {
      ...scrubber.take(Capture.of(bytes, captureLimit(noise, settings.keep)), kind),
      form: format,
      ...(blindSpots && { blindSpots }),
    };
    const tree = folder === undefined ? undefined : observeTree(folder, scrubber, rules);
    const failure = tree?.failure ?? scrubber.finish();
    return failure ? { failure } : { seen: { value, files: new Map(), tree: tree?.seen }, own };
  }
}

function serializeResult(
  result: Settled,
  options: SerializeOptions,
  seconds: number,
): Fallible<Serialized> | Promise<Fallible<Serialized>> {
  try {
    const seen = "thrown" in result ? serializeThrown(result.thrown, options) : serialize(result.returned, options);
    if (!(seen instanceof Promise)) return { seen };
    const late = { failure: repairable(`a body in its value did not end within ${seconds} s`, "end it, or mask it") };
    return Promise.race([
      seen.then((whole) => ({ seen: whole }), refused),
      delay(seconds * 1000, late, { ref: false }),
    ]);
  } catch (error) {
    return refused(error);
  }
}

function refused(error: unknown): Fallible<Serialized> {
  if (!(error instanceof Unserializable)) throw error;
  return { failure: repairable("its value cannot be serialized", error.message) };
}
