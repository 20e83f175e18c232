import type { StatedPin } from "../manifest/pin.js";
import type { Declaration } from "../model/baseline.js";
import type { Failure } from "../model/failure.js";
import type { Noise } from "../scrub/rules.js";

export interface Probe extends Declaration {
  id: string;
  /** The name of the kind that runs it. */
  kind: string;
  pin?: StatedPin | undefined;
  /** Why it cannot run, such as a missing input. */
  problem?: Failure | undefined;
  /** Its scrub and sort rules. The cases of one definition share this object. */
  noise?: Noise | undefined;
}
