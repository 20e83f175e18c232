// The edits that a JavaScript test allows.

import type { EditSource } from "../../../../scenarios/tests/variation.js";
import { editSourceOf } from "../../../../scenarios/tests/weights.js";
import type { ChangeHints } from "../../change/hints.js";
import type { Arrivals } from "../seen-values.js";
import { type DataFile, dataFileEdits } from "./data-file-edits.js";
import { directCalls } from "./direct-calls.js";
import { failureEdits } from "./failure-edits.js";
import { relevanceIn } from "./inputs.js";
import { jsxEdits } from "./jsx-edits.js";
import { literalEdits } from "./literal-edits.js";
import { methodFailures } from "./method-failures.js";
import { pageEdits } from "./page-edits.js";
import { requestEdits } from "./request-edits.js";
import { stepEdits } from "./step-edits.js";
import type { TestFile } from "./test-body.js";
import { valueEdits } from "./value-edits.js";

interface Surroundings {
  hints: ChangeHints;
  arrivals: Arrivals;
  dataNamedBy(name: string): DataFile | undefined;
}

export function editsOf(
  file: TestFile,
  line: number,
  { hints, arrivals, dataNamedBy }: Surroundings,
): EditSource | undefined {
  const body = file.tests.get(line);
  if (!body) return undefined;
  const test = { file, body, hints, relevanceOf: relevanceIn(hints, arrivals.operands) };
  const values = [...literalEdits(test), ...valueEdits(test), ...jsxEdits(test)];
  return editSourceOf([
    ...values,
    ...dataFileEdits(test, dataNamedBy),
    ...failureEdits(test),
    ...methodFailures(test),
    ...requestEdits(test),
    ...stepEdits(test, values),
    ...directCalls(test, arrivals),
    ...pageEdits(test, arrivals.controls),
  ]);
}
