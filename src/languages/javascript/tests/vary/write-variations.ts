// A test file with its variations, each as one more test beside the one that it was made from.

import type { Node } from "@babel/types";
import type { Visit } from "../../../../coverage/outline/syntax.js";
import { type Edit, edited, type TitledVariation, withAlong } from "../../../../scenarios/tests/variation.js";
import { isCall, isPoll, namesIn } from "../instrument/vocabulary.js";
import type { TestBody, TestFile } from "./test-body.js";

/** What stands around an assertion to turn it off. */
const OFF = ["try{", "}catch{}"] as const;

/** A step as a person would write it. */
export function withAssertionsOn(code: string): string {
  return OFF.reduce((rest, mark) => rest.replaceAll(mark, ""), code);
}

export function withVariations(file: TestFile, variations: readonly TitledVariation[]): string {
  const copies = variations.flatMap(({ test, edits, title }) => {
    const body = file.tests.get(test.line);
    const at = body?.statement.node.end ?? 0;
    return body ? editAt(at, at, `;\n${copyOf(file, body, edits, title)}\n`) : [];
  });
  const skipped = [...file.tests.values()].flatMap((body) => skipping(file, body));
  return edited(file.text, 0, file.text.length, [...skipped, ...copies]);
}

/** A test that only vise skips would still be compiled, and its hooks would run. */
function skipping(file: TestFile, { call: { callee }, code }: TestBody): Edit[] {
  if (callee.type !== "Identifier" || !file.words.isRunners(callee.name)) return [];
  return [editAt(callee.end, callee.end, ".skip"), editAt(code.start, code.end, "() => {}")];
}

/** An edited fixture that throws must not take the other tests with it. */
function copyOf(file: TestFile, body: TestBody, edits: readonly Edit[], title: string): string {
  const { statement, call, code, fixtures } = body;
  const [name] = call.arguments;
  const isEdited = isEditedBy(edits);
  const setUp = setUpToRepeat(body, edits).map(
    ({ node }) => `${edited(file.text, node.start ?? 0, node.end ?? 0, edits)};`,
  );
  const top = (code.body.start ?? 0) + 1;
  const all = [
    ...(setUp.length > 0 ? [editAt(top, top, setUp.join(""))] : []),
    ...withSubtestsInline(file, body),
    ...[...edits, ...withoutAssertions(file, body), editAt(name?.start, name?.end, JSON.stringify(title))],
  ];
  const parts = [...(fixtures.some(isEdited) ? fixtures : []), statement];
  return `try{${parts.map(({ node }) => edited(file.text, node.start ?? 0, node.end ?? 0, all)).join(";\n")}}catch{}`;
}

/** A variation is one scenario, so the function of each subtest is simply called. The lines stay. */
function withSubtestsInline(file: TestFile, { subtests }: TestBody): Edit[] {
  const inPlaceOf = (start: Node["start"], end: Node["end"], text: string): Edit =>
    editAt(start, end, text + file.textOf({ start, end }).replace(/[^\n]+/g, ""));
  return subtests.flatMap(({ call, code, controller }) => [
    inPlaceOf(call.start, code.start, "("),
    inPlaceOf(code.end, call.end, `)(${file.textOf(controller)})`),
  ]);
}

export function isEditedBy(edits: readonly Edit[]): (visit: Visit) => boolean {
  return ({ node }) => withAlong(edits).some(({ start }) => start >= (node.start ?? 0) && start < (node.end ?? 0));
}

/** The later statements of a hook may use what an earlier one made. */
export function setUpToRepeat({ setUp }: TestBody, edits: readonly Edit[]): Visit[] {
  const first = setUp.findIndex(isEditedBy(edits));
  return first < 0 ? [] : setUp.slice(first);
}

/** Takes out each assertion such as supertest's `.expect(200)`, and keeps its lines. */
export function chainedExpectationsIn(file: TestFile, visit: Visit): Edit[] {
  return file.inside(visit).flatMap(({ node }) => {
    if (node.type !== "CallExpression" || node.callee.type !== "MemberExpression" || !isChainedExpectation(node))
      return [];
    const { end, loc } = node.callee.object;
    return editAt(end, node.end, "\n".repeat((node.loc?.end.line ?? 0) - (loc?.end.line ?? 0)));
  });
}

/** They still run, since what they are about is observed. One in a poll decides how long that waits, and stays on. */
function withoutAssertions(file: TestFile, { statement, fixtures }: TestBody): Edit[] {
  const parts = [statement, ...fixtures];
  const statements = parts
    .flatMap((visit) => file.inside(visit))
    .flatMap((visit) => {
      const { node } = visit;
      if (node.type !== "ExpressionStatement" || !file.isAssertion(node)) return [];
      for (let at = visit.above; at; at = at.above) if (isCall(at.node) && isPoll(at.node)) return [];
      return [editAt(node.start, node.start, OFF[0]), editAt(node.end, node.end, OFF[1])];
    });
  return [...parts.flatMap((visit) => chainedExpectationsIn(file, visit)), ...statements];
}

function isChainedExpectation(call: TestBody["call"]): boolean {
  const last = call.arguments.at(-1);
  // A function at the end is called when the request is done.
  const sendsRequest = last !== undefined && /Function|Identifier/.test(last.type) && call.arguments.length > 1;
  return namesIn(call).at(-1) === "expect" && isCall(Object(call.callee).object) && !sendsRequest;
}

function editAt(start: number | null | undefined, end: number | null | undefined, text: string): Edit {
  return { start: start ?? 0, end: end ?? 0, text, told: "" };
}
