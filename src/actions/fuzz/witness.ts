// Which places the compared calls and commands have met. They run once more, on source that has counters.

import type { Place, Witness } from "../../compare/change/place.js";
import { bothSettled } from "../../compare/sides/both-settled.js";
import type { JavaScriptChange } from "../../languages/javascript/change/index.js";
import { Refusal } from "../../model/failure.js";
import type { Target } from "../../scenarios/target.js";
import type { BuiltSides } from "./sides.js";

/** `open` has the places that nothing has witnessed yet. A side that none of them needs is left alone. */
export async function witnessesOfInputs(
  sides: BuiltSides,
  targets: readonly Target[],
  { counted, watched }: JavaScriptChange,
  open: readonly Place[],
): Promise<{ witnessed: Witness[]; notes: string[] }> {
  const notes = new Set<string>();
  const wanted = open.flatMap(({ witnesses }) => witnesses);
  const found = await bothSettled(async (name) => {
    const other = name === "old" ? "new:" : "old:";
    if (targets.length === 0 || wanted.every((witness) => witness.startsWith(other))) return [];
    const [side, setup] = [sides[name], sides.setups[name]];
    const restore = await side.checkpoint();
    try {
      side.write(counted[name]);
      if (setup && counted[name].size > 0) await side.build(setup);
      const witnessed: Witness[] = [];
      for (const target of targets) witnessed.push(...(await target.witness(name, watched)));
      return witnessed;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const cause = error.failure.cause.replace(/^setup:/, "the build");
      notes.add(
        `with vise's counters in the changed source, ${cause}; so calls show no line as compared, and only a test can`,
      );
      return [];
    } finally {
      await restore();
    }
  });
  return { witnessed: [...found.old, ...found.new], notes: [...notes] };
}
