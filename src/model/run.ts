import type { Failure } from "./failure.js";
import type { Observation } from "./observation.js";

/** What was seen, or why nothing could be. */
export type Fallible<Seen> = { seen: Seen; failure?: undefined } | { seen?: undefined; failure: Failure };

/** One run of one probe, whatever its kind. */
export type Run = Fallible<Observation> & {
  /** The paths and the port that were this run's alone, for diagnosing noise. */
  own?: { root: string; tmp: readonly string[]; port?: number | undefined } | undefined;
  /** What a command did although it failed, if it has an exit code. That cannot be frozen, but it can be shown. */
  unfrozen?: Observation | undefined;
  /** The failure is in the exit code itself: the command was not found, or was killed. */
  aborted?: boolean;
};
