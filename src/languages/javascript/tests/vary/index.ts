// The edits that a JavaScript test allows.

import type { EditSource } from "../../../../scenarios/tests/variation.js";
import type { ChangeHints } from "../../change/hints.js";
import { literalEdits } from "./literal-edits.js";
import { stepEdits } from "./step-edits.js";
import type { TestFile } from "./test-body.js";
import { valueEdits } from "./value-edits.js";

export function editsOf(file: TestFile, line: number, hints: ChangeHints): EditSource | undefined {
  const body = file.tests.get(line);
  const literals = body ? [...literalEdits(file, body, hints), ...valueEdits(file, body, hints)] : [];
  const all = body ? [...literals, ...stepEdits(file, body, hints, literals)] : [];
  // A long test should not crowd out the short ones, whose edits say more.
  const promise = Math.sqrt(all.reduce((sum, { weight }) => sum + weight, 0));
  return all.length > 0 ? { promise, draw: (random) => random.weighted(all).draw(random) } : undefined;
}
