import type { Failure } from "./failure.js";
import type { Observation } from "./observation.js";

/** One try at something: what was seen, or why nothing could be. */
export type Fallible<Seen> = { seen: Seen; failure?: undefined } | { seen?: undefined; failure: Failure };
/** `own` has the paths and the port that were this run's alone, for diagnosing noise. */
export type Run = Fallible<Observation> & {
  own?: { root: string; tmp: readonly string[]; port?: number | undefined } | undefined;
};
