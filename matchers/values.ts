import { Capture } from "../src/observe/capture.js";
import { serialize, serializeThrown, Unserializable } from "../src/values/serialize.js";
import { repairable } from "../src/verdict/failure.js";
import type { Run } from "../src/verdict/runs.js";
import type { ValueOptions } from "./options.js";
import type { Witness } from "./witness.js";

export type Result = { returned: unknown } | { thrown: unknown };

export function observeValue(witness: Witness, result: Result, { sortKeys }: ValueOptions): Run {
  try {
    const options = { sortKeys };
    const { format, bytes } =
      "thrown" in result ? serializeThrown(result.thrown, options) : serialize(result.returned, options);
    const value = { ...witness.take(Capture.of(bytes, witness.file.settings.keep)), form: format };
    return { seen: { value, files: new Map() } };
  } catch (error) {
    if (!(error instanceof Unserializable)) throw error;
    return {
      failure: repairable("its value cannot be serialized", error.message),
    };
  }
}
