import { isUtf8 } from "node:buffer";
import { type Failure, repairable } from "../model/failure.js";
import type { Content } from "../model/observation.js";
import type { RulesVersion } from "../model/rules.js";
import { Capture } from "../process/capture.js";
import { withScrubbedNames } from "../scrub/names.js";
import { type Noise, type OwnValues, SCRUB_LIMIT } from "../scrub/rules.js";
import { Scrubber, ScrubError } from "../scrub/scrubber.js";
import { MIB } from "../util/files.js";
import { hashOf } from "../util/hash.js";
import type { TreeEntry, TreeReader } from "./output-tree.js";

type Kind = Parameters<Scrubber["apply"]>[1];

function hasRules({ scrub, sort }: Noise): boolean {
  return scrub.length > 0 || sort;
}

/** How many bytes of an output must be held: rules need all of it. */
export function captureLimit(noise: Noise, keep: number): number {
  return hasRules(noise) ? SCRUB_LIMIT : keep;
}

/** Turns the outputs of one run into contents, through the probe's rules if it has any. */
export class OutputScrubber implements TreeReader {
  readonly #scrubber: Scrubber | undefined;
  readonly #limit: number;
  readonly #scrubsNames: boolean;
  #failure: Failure | undefined;

  constructor(
    noise: Noise & { timeout: number; rules: RulesVersion },
    own: OwnValues,
    readonly keep: number,
    readonly store: (capture: Capture) => Content,
  ) {
    this.#scrubber = hasRules(noise) ? new Scrubber(noise, own, noise.timeout, noise.rules) : undefined;
    this.#limit = captureLimit(noise, keep);
    this.#scrubsNames = noise.rules > 1 && noise.scrub.length > 0;
  }

  take(capture: Capture, kind: Kind): Content {
    const scrubber = this.#scrubber;
    if (!scrubber) return this.store(capture);
    const { bytes } = capture;
    if (!capture.truncated)
      return this.store(Capture.of(this.#orFail(() => scrubber.apply(bytes, kind)) ?? bytes, this.keep));
    // Rules leave a binary file alone, so it may have any size.
    if (kind !== "file" || (!bytes.includes(0) && isUtf8(bytes.subarray(0, bytes.lastIndexOf("\n") + 1)))) {
      const cause = `its ${kind} is over the limit of ${SCRUB_LIMIT / MIB} MiB for scrub and sort`;
      this.#failure ??= repairable(cause, "make it print less");
    }
    return this.store(capture.keeping(this.keep));
  }

  file(path: string | Buffer): Content {
    return this.take(Capture.ofFile(path, this.#limit), "file");
  }

  content({ form, capture }: TreeEntry): Content {
    return { ...this.take(capture(this.#limit), "file"), ...(form && { form }) };
  }

  named(entries: readonly TreeEntry[]): Iterable<[string, TreeEntry]> {
    const scrubber = this.#scrubber;
    if (!scrubber || !this.#scrubsNames) return entries.map((entry) => [entry.name, entry]);
    return withScrubbedNames(entries, {
      name: (name) => this.#orFail(() => scrubber.name(name)) ?? name,
      previewName: (name) => this.#orFail(() => scrubber.previewName(name)) ?? name,
      previewContent: ({ form, capture }) => {
        const whole = capture(this.#limit);
        const bytes = whole.truncated ? undefined : this.#orFail(() => scrubber.preview(whole.bytes));
        return `${form} ${bytes ? hashOf(bytes) : whole.finish()}`;
      },
    });
  }

  /** Why the outputs taken so far cannot be trusted, if a rule failed on them. */
  finish(): Failure | undefined {
    this.#orFail(() => this.#scrubber?.finish());
    return this.#failure;
  }

  #orFail<Value>(work: () => Value): Value | undefined {
    try {
      return this.#failure ? undefined : work();
    } catch (error) {
      if (!(error instanceof ScrubError)) throw error;
      this.#failure = error.failure;
      return undefined;
    }
  }
}
