import { expect, onTestFinished, test, vi } from "vitest";
import { turnAfter } from "../../src/loop/agents/builtin/errors.js";
import { modelNamed } from "../../src/loop/agents/builtin/models.js";

test.for([
  [{ "retry-after": "3" }, 3000],
  [{ "retry-after": "Mon, 04 Mar 2024 09:05:36 GMT" }, 30_000],
  [{ "retry-after": "Mon, 04 Mar 2024 09:00:00 GMT" }, 0],
  [{ "retry-after": "3", "retry-after-ms": "2500" }, 2500],
  [{ "retry-after": "soon" }, undefined],
  [undefined, undefined],
])("the headers %j ask for a wait of %s ms", ([responseHeaders, wait]) => {
  vi.setSystemTime("2024-03-04T09:05:06Z");
  onTestFinished(() => vi.useRealTimers());
  const error = { statusCode: 429, message: "slow down", responseHeaders };
  const turn = turnAfter(error, modelNamed("sonnet"), { midway: false, progressed: false });
  expect(turn).toMatchObject({ kind: "unreachable", retryAfterMs: wait });
});
