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
  /** Why the package's own script builds neither side. Tests that import the source can still be compared. */
  buildFailure?: Refusal;
}

/** They must be closed. `mayStayUnbuilt` says that nothing has asked for the build but the package's entry points. */
export async function openBuiltSides(
  options: Omit<SidesOptions, "packages"> & { mayStayUnbuilt: boolean },
  plans: readonly Plan[],
): Promise<BuiltSides> {
  const sides = await openSides({ ...options, packages: javascriptPackages });
  const failures: Partial<Both<Refusal>> = {};
  try {
    const setups = await bothSettled(async (name) => {
      const side = sides[name];
      let restore: (() => Promise<void>) | undefined;
      try {
        const setup = await buildWithWorkspace(side, options.manifest, scopeToBuild(plans));
        if (!setup) return undefined;
        options.onPhase?.("building");
        restore = await side.checkpoint();
        await side.build(setup);
        return setup;
      } catch (error) {
        const blamed = name === "old" ? blamedOnOldSide(error, options.commit) : error;
        if (!(blamed instanceof Refusal)) throw blamed;
        failures[name] = blamed;
        await restore?.();
        return undefined;
      }
    });
    const failure = failures.old ?? failures.new;
    if (!failure) return { ...sides, setups };
    if (!failures.old || !failures.new || !options.mayStayUnbuilt) throw failure;
    return { ...sides, setups, buildFailure: failure };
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
