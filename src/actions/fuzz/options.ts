import type { CommonOptions } from "../../run/options.js";
import type { SearchOptions } from "../../run/search-options.js";
import type { Accepting } from "./accepted.js";

export interface FuzzOptions extends CommonOptions, SearchOptions, Accepting {
  /** The old side. The default is the baseline's last change, or HEAD where there is no baseline. */
  since?: string | undefined;
  probes?: readonly string[] | undefined;
  /** Differences on inputs that are out of contract are red too. */
  strict?: boolean | undefined;
  /** Writes the findings of tests as tests, and adds the others to the probes' calls or cases. */
  save?: boolean | undefined;
  /** False lets commands run where bubblewrap does not start. */
  sandbox?: boolean | undefined;
  /** The names of the variables that both sides get from the caller. */
  env?: readonly string[] | undefined;
  /** Where to write a report, from `cwd`: Markdown or HTML, by its extension. */
  report?: string | undefined;
  /** Aborting ends the search early, and the reply has what was found. */
  stop?: AbortSignal | undefined;
}
