// From the working tree and a commit to two built programs.

import type { Both, Side } from "../../compare/side.js";
import { bothSettled } from "../../compare/sides/both-settled.js";
import { type Opened, openSides, type SidesOptions } from "../../compare/sides/open.js";
import { LoadFailure } from "../../languages/javascript/calls/host.js";
import { javascriptPackages } from "../../languages/javascript/packages/index.js";
import type { CommandSpec } from "../../manifest/schema.js";
import { Refusal } from "../../model/failure.js";
import { type Plan, scopeToBuild } from "../../scenarios/calls/subjects.js";
import { buildWithWorkspace } from "./workspace.js";

export interface BuiltSides extends Both<Side>, Opened {
  /** What built each side, where it needs a build. */
  setups: Both<CommandSpec | undefined>;
}

/** They must be closed. */
export async function openBuiltSides(
  options: Omit<SidesOptions, "packages">,
  plans: readonly Plan[],
): Promise<BuiltSides> {
  const sides = await openSides({ ...options, packages: javascriptPackages });
  try {
    const setups = await bothSettled(async (name) => {
      try {
        const setup = await buildWithWorkspace(sides[name], options.manifest, scopeToBuild(plans));
        if (setup) options.onPhase?.("building");
        if (setup) await sides[name].build(setup);
        return setup;
      } catch (error) {
        throw name === "old" ? blamedOnOldSide(error, options.commit) : error;
      }
    });
    return { ...sides, setups };
  } catch (error) {
    sides.close();
    throw error;
  }
}

export function blamedOnOldSide(error: unknown, commit: string): unknown {
  if (!(error instanceof LoadFailure || (error instanceof Refusal && error.key === "@setup"))) return error;
  const { cause, remedy } = error.failure;
  const isLoad = error instanceof LoadFailure;
  return new Refusal(error.key, {
    ...error.failure,
    kind: "operator",
    cause: `the old side, ${commit.slice(0, 7)}, does not ${isLoad ? "load" : "build"}: ${cause}`,
    remedy: `name a commit that does with --since REF, or ${isLoad ? "install any package that it lacks, or have [setup] make any ignored file that it needs" : remedy}`,
  });
}
