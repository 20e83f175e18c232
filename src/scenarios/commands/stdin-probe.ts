// A `stdin` probe has room for one input, so its findings become the cases of a second probe.

import { escapePath } from "tinyglobby";
import type { ProbeSpec } from "../../manifest/schema.js";
import { canonical } from "../../model/paths.js";
import { aroundTag } from "./inputs.js";

const LONGEST_ID = 64;
const SUFFIX = "-fuzz";

/** The probe that runs this one's saved inputs. Undefined where they join its own cases. */
export function probeForSaved(spec: ProbeSpec): ProbeSpec | undefined {
  const { stdin, expect: _, ...common } = spec;
  if (stdin === undefined || (spec.each ?? spec.each_line) !== undefined) return undefined;
  return {
    ...common,
    id: spec.id.slice(0, LONGEST_ID - SUFFIX.length) + SUFFIX,
    each: aroundTag(spec, canonical(stdin)).map(escapePath).join("*"),
    run: `exec < "$VISE_CASE"; ${spec.run}`,
  };
}
