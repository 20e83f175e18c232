import { expect, test } from "vitest";
import { effortFor, modelNamed, strongerThan } from "../../src/loop/agents/builtin/models.js";
import { escalation } from "../../src/loop/agents/escalation.js";

test.each([
  ["sonnet@high", "sonnet@xhigh opus@xhigh opus@max"],
  ["luna@max", "opus@max"],
  ["fable@high", "fable@xhigh fable@max"],
  ["anthropic:claude-haiku-5-5@xhigh", "anthropic:claude-haiku-5-5@max"],
])("after %s comes %s", (first, rest) => {
  const [model, effort] = first.split("@");
  const ladder = escalation({ model, effort }, strongerThan(model));
  expect(ladder.map((rung) => `${rung.model}@${rung.effort}`).join(" ")).toBe(`${first} ${rest}`);
});

test.each([
  ["opus", "max", "max"],
  ["anthropic:claude-sonnet-4-6", "xhigh", "high"],
  ["anthropic:claude-haiku-4-5", "low", undefined],
  ["gateway:openai/gpt-5.4", "max", "xhigh"],
  ["openai-compatible:qwen3:8b", "max", "high"],
])("%s asked for %s gets %s", (name, wanted, effort) => {
  expect(effortFor(modelNamed(name), wanted)).toBe(effort);
});
