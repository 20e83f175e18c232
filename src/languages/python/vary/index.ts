// The edits that a Python test allows.

import type { EditSource } from "../../../scenarios/tests/variation.js";
import { editSourceOf } from "../../../scenarios/tests/weights.js";
import { directCalls } from "./direct-calls.js";
import type { VariedTest } from "./inputs.js";
import { stepEdits } from "./step-edits.js";
import { callEdits, collectionEdits, literalEdits, valueEdits } from "./value-edits.js";

export function editsOf(varied: VariedTest): EditSource | undefined {
  return editSourceOf([
    ...literalEdits(varied),
    ...valueEdits(varied),
    ...collectionEdits(varied),
    ...callEdits(varied),
    ...stepEdits(varied),
    ...directCalls(varied),
  ]);
}
