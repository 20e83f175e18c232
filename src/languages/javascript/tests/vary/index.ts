// The edits that a JavaScript test allows.

import type { EditSource } from "../../../../scenarios/tests/variation.js";
import type { ChangeHints } from "../../change/hints.js";
import type { Entered } from "../../protocol.js";
import { directCalls } from "./direct-calls.js";
import { literalEdits } from "./literal-edits.js";
import { stepEdits } from "./step-edits.js";
import type { TestFile } from "./test-body.js";
import { valueEdits } from "./value-edits.js";
import { WEIGHTS } from "./weights.js";

/** `entered` are the calls of changed files' exports that the test on this line led to. */
export function editsOf(
  file: TestFile,
  line: number,
  hints: ChangeHints,
  entered: readonly Entered[],
): EditSource | undefined {
  const body = file.tests.get(line);
  if (!body) return undefined;
  const values = [...literalEdits(file, body, hints), ...valueEdits(file, body, hints)];
  const all = [...values, ...stepEdits(file, body, hints, values), ...directCalls(file, body, hints, entered)];
  // A long test should not crowd out the short ones, whose edits say more.
  const promise = Math.sqrt(all.reduce((sum, { weight }) => sum + weight, 0));
  const draw: EditSource["draw"] = (random) => {
    const place = random.weighted(all);
    place.weight *= WEIGHTS.keptAfterDraw;
    return place.draw(random);
  };
  return all.length > 0 ? { promise, draw } : undefined;
}
