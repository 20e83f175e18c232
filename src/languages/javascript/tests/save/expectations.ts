// What the old side gave, as assertions in the style of a test file.

import type { ChangedPart } from "../../../../compare/changed-parts.js";
import { printValue } from "../../../../compare/print-value.js";
import { isComposite, isLiteral, type Value } from "../../../../compare/trace.js";
import { changedLinesOf } from "../../../../diff/sequences.js";
import type { TestBody, TestFile } from "../vary/test-body.js";

/** `path` follows the expression that was observed. Both are source. */
export interface Expectation {
  path: string;
  value: string;
}

const MOST = 3;
const WRITABLE = /^(undefined|NaN|-?Infinity|-0|-?\d+n)$/;

/** Only the plain values in which the sides differ, since the rest may hold a time or an id. */
export function expectationsOf(parts: readonly ChangedPart[]): Expectation[] {
  return parts
    .flatMap(({ path, old, new: now }) => {
      const others = new Map(leavesOf(now, path).map((leaf) => [leaf.path, leaf.value]));
      return leavesOf(old, path).filter((leaf) => others.get(leaf.path) !== leaf.value);
    })
    .slice(0, MOST);
}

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

function leavesOf(value: Value | undefined, path: string): Expectation[] {
  if (value === undefined) return [{ path, value: "undefined" }];
  if (isLiteral(value)) return WRITABLE.test(value.literal) ? [{ path, value: value.literal }] : [];
  if (!isComposite(value)) return [{ path, value: JSON.stringify(value) }];
  const { items, fields = [], kind } = value;
  return [
    ...(items && !kind ? [{ path: `${path}.length`, value: String(items.length) }] : []),
    ...(items ?? []).flatMap((item, at) => leavesOf(item, `${path}[${at}]`)),
    ...fields.flatMap(([name, field]) => leavesOf(field, path + name)),
  ];
}
