import { join } from "node:path";
import type { CallsSpec } from "../../manifest/schema.js";
import { CURRENT_RULES } from "../../model/rules.js";
import { Scrubber } from "../../scrub/scrubber.js";
import type { SearchTree } from "../search-tree.js";
import type { Sides } from "../target.js";
import type { Cleaners } from "./compare.js";
import { withoutFileIdentity } from "./file-stats.js";

export function cleanersOf({ old, now }: Sides, spec: CallsSpec | undefined): Cleaners {
  return [cleanerOf(old, spec), cleanerOf(now, spec)];
}

function cleanerOf({ root, top, folder }: SearchTree, spec: CallsSpec | undefined): (text: string) => string {
  const own = { root, tmp: [join(folder, "calls/tmp")] };
  return (text) => {
    const scrubber = spec?.scrub.length
      ? new Scrubber({ scrub: spec.scrub, sort: false }, own, spec.timeout, CURRENT_RULES)
      : undefined;
    const scrubbed = scrubber?.apply(Buffer.from(text), "value").toString() ?? text;
    return withoutFileIdentity(scrubbed).replaceAll(folder, "<scratch>").replaceAll(top, "<checkout>");
  };
}
