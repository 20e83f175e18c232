import type { Expression } from "../../languages/javascript/calls/expression.js";
import type { CallScope } from "../../languages/javascript/calls/protocol.js";
import type { Signatures } from "../../languages/javascript/inputs/examples/types/inner-signatures.js";
import type { CallsSpec } from "../../manifest/schema.js";
import type { ValueHints } from "../../search/value-hints.js";

/** The functions of one scope, and the calls from which their search starts. */
export interface CallsSubject {
  hints: ValueHints;
  scope: CallScope;
  spec: CallsSpec | undefined;
  /** Calls that people wrote or that were captured, and calls that were made up from declarations. */
  examples: Expression[];
  guesses: Expression[];
  /** The calls of the functions that change what others return. */
  interfering: Expression[];
  /** Those of them that are made even where nothing is varied, each in a process of its own. */
  alone: Expression[];
  /** Further calls that the declarations allow. They only widen the contract. */
  untried: Expression[];
  /** The imports that may have changed along with their callers, by their local names. */
  withCallers: string[];
  /** The functions whose declarations have no types. */
  untyped: string[];
  signatures: Signatures;
  /** On each side, the folders of the dependencies whose versions differ. */
  packages: { old: string[]; now: string[] };
}
