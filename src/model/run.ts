import type { Failure } from "./failure.js";
import type { Content, Observation } from "./observation.js";

/** What was seen, or why nothing could be. */
export type Fallible<Seen> = { seen: Seen; failure?: undefined } | { seen?: undefined; failure: Failure };

/** One run of one probe, whatever its kind. */
export type Run = Fallible<Observation> & {
  /** The paths and the port that were this run's alone, for diagnosing noise. */
  own?: { root: string; tmp: readonly string[]; port?: number | undefined } | undefined;
  /** How a command ended that was not found or was killed. That cannot be frozen, but it can be shown. */
  unfrozen?: { exit: number; stdout: Content; stderr: Content } | undefined;
};
