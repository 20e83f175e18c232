// What the old side gave, as assertions in the style of a test file.

import type { ChangedPart } from "../../../../compare/changed-parts.js";
import { printValue } from "../../../../compare/print-value.js";
import { changedLinesOf } from "../../../../diff/sequences.js";
import type { Expectation } from "../../../../scenarios/tests/expectations.js";
import type { TestBody, TestFile } from "../vary/test-body.js";

/** The literals of a trace that are source too. */
export const WRITABLE = /^(undefined|NaN|-?Infinity|-0|-?\d+n)$/;

/** Of `document.body.innerHTML`: a line of the page that only one side has. */
export function expectationsOfPage(parts: readonly ChangedPart[]): Expectation[] {
  return parts.flatMap((part) => {
    const [old = "", now = ""] = [part.old, part.new].map((page) => printValue(page ?? null));
    const line = changedLinesOf(old, now)
      .map((each) => each.trim())
      .find((each) => old.includes(each) !== now.includes(each));
    return line ? { path: `.includes(${JSON.stringify(line)})`, value: String(old.includes(line)) } : [];
  });
}

export function assertionIn(file: TestFile, { code }: TestBody, actual: string, expected: string): string {
  const controller = Object(code.params[0]).name;
  if (controller && /["'](ava|tape?)["']/.test(file.text)) return `${controller}.deepEqual(${actual}, ${expected});`;
  if (/(?<!\.)\bexpect\b/.test(file.text))
    return `expect(${actual}).${/\)\s*\.to\./.test(file.text) ? "to.equal" : "toBe"}(${expected});`;
  if (/(?<![.\w"'/:])assert\b/.test(file.text)) return `assert.strictEqual(${actual}, ${expected});`;
  return `if (!Object.is(${actual}, ${expected})) throw new Error(${JSON.stringify(`${actual} has changed`)});`;
}
