// A test as a person would write it for one difference: the steps that lead to it, and what the old side gave.

import type { Node } from "@babel/types";
import { isFunction, type Visit } from "../../../../coverage/outline/syntax.js";
import { type Expectation, expectationsOf } from "../../../../scenarios/tests/expectations.js";
import type { SavedTest, Shown } from "../../../../scenarios/tests/suite.js";
import { type Edit, edited, ownTitleOf } from "../../../../scenarios/tests/variation.js";
import { clip } from "../../../../text/phrases.js";
import { SiteList } from "../instrument/sites.js";
import { isCall, isPoll } from "../instrument/vocabulary.js";
import { type TestBody, TestFile } from "../vary/test-body.js";
import { chainedExpectationsIn, isEditedBy, setUpToRepeat } from "../vary/write-variations.js";
import { assertionIn, expectationsOfPage, WRITABLE } from "./expectations.js";

/** The last statements of a draft. They follow the first `steps` of the test. */
interface Ending {
  steps: number;
  lines: string[];
  subject: string;
  expectations: Expectation[];
}

const ENDS_TEST = /^(done|\w+\.end)\(\);?$/;
const PLANS = /^\w+\.plan\(/;

/** `source` is the text that showed the difference, and `target` that of the working tree. The likeliest come first. */
export function draftsOf(difference: Shown, source: TestFile, target: TestFile): SavedTest[] {
  const original = source.tests.get(difference.scenario.line);
  const titleIn = (file: TestFile, { call }: TestBody): string => file.textOf(call.arguments[0] ?? call);
  const beside =
    source === target
      ? original
      : [...target.tests.values()].find((each) => original && titleIn(target, each) === titleIn(source, original));
  const copy = original && withEditsMade(source, original, difference.varied?.edits ?? []);
  if (!copy || !beside) return [];
  const { start, end } = beside.statement.node;
  const indent = /[ \t]*$/.exec(target.text.slice(0, start ?? 0))?.[0] ?? "";
  const lineEnd = target.text.includes("\r\n") ? "\r\n" : "\n";
  return endingsOf(difference, copy.file, copy.body).map((ending) => ({
    ...{ file: difference.scenario.file, before: target.text, offset: end ?? 0 },
    text: `\n\n${indent}${testText(difference, copy.file, copy.body, ending, indent)}`.replace(/\r?\n/g, lineEnd),
  }));
}

/** The file with the test as it was varied. An edited fixture becomes the test's own. */
function withEditsMade(
  file: TestFile,
  body: TestBody,
  edits: readonly Edit[],
): { file: TestFile; body: TestBody } | undefined {
  const { statement, code, fixtures } = body;
  const textOf = ({ node }: Visit): string => edited(file.text, node.start ?? 0, node.end ?? 0, edits);
  const own = [...(fixtures.some(isEditedBy(edits)) ? fixtures : []), ...setUpToRepeat(body, edits)].map(textOf);
  const { start, end, type } = code.body;
  const [open, close] = type === "BlockStatement" ? [(start ?? 0) + 1, undefined] : [start ?? 0, end ?? 0];
  const insertion = (at: number, text: string): Edit => ({ start: at, end: at, text, told: "" });
  const all = [
    insertion(open, `${close === undefined ? "" : "{"}${own.map((text) => `\n${text};`).join("")}`),
    ...edits,
    ...(close === undefined ? [] : [insertion(close, "}")]),
  ];
  const [from, to] = [statement.node.start ?? 0, statement.node.end ?? 0];
  const text = file.text.slice(0, from) + edited(file.text, from, to, all) + file.text.slice(to);
  const copy = TestFile.of(file.path, text, file.words.isProjects, () => undefined);
  const made = copy?.tests.get(body.call.loc?.start.line ?? 0);
  return copy && made && { file: copy, body: made };
}

function endingsOf({ boundary, name, step, parts }: Shown, file: TestFile, body: TestBody): Ending[] {
  const sites = new SiteList("", file.text);
  const [, code = name, count = "1"] = /^(.*) \((\d+)\)$/s.exec(name) ?? [];
  const all = body.steps.flatMap((each, at) => file.inside(each).map(({ node }) => ({ node, at })));
  const withCode = (wanted: string): typeof all => all.filter(({ node }) => sites.codeOf(node) === wanted);
  const isValue = ({ node }: { node: Node }): boolean => !/Statement$|Declarat/.test(node.type);
  const stepsAt = [...new Set(withCode(step.code).map(({ at }) => at + 1))];
  const after = (counts: number[], subject: string, expectations: Expectation[]): Ending[] =>
    expectations.length > 0 ? counts.map((steps) => ({ steps, lines: [], subject, expectations })) : [];

  if (boundary === "outcome") return [{ steps: body.steps.length, lines: [], subject: "", expectations: [] }];
  if (boundary === "page")
    return after([...stepsAt, body.steps.length], "document.body.innerHTML", expectationsOfPage(parts));
  const expectations = expectationsOf(parts, WRITABLE, "undefined");
  if (boundary === "state") return after([body.steps.length], code, expectations);
  if (boundary === "argument") return after(stepsAt, code, expectations);
  if (boundary === "callback") return after([body.steps.length], `${code}.mock.calls.at(-1)`, expectations);
  const observed =
    boundary === "result"
      ? withCode(code)
          .filter(isValue)
          .slice(Number(count) - 1)
      : all.filter(
          ({ node, at }) => boundary === "response" && node.type === "AwaitExpression" && stepsAt.includes(at + 1),
        );
  const subject =
    ["result", "actual", "observed"].find((word) => !new RegExp(`\\b${word}\\b`).test(file.textOf(body.code))) ??
    "seen";
  return observed.slice(0, expectations.length > 0 ? 2 : 0).flatMap(({ node, at }) => {
    const visit = file.inside(body.steps[at] as Visit).find((each) => each.node === node) as Visit;
    const text = withoutChainedExpectations(file, visit);
    const value =
      body.code.async &&
      node.type !== "AwaitExpression" &&
      /\bawait\b/.test(file.textOf((body.steps[at] as Visit).node))
        ? `await ${text}`
        : text;
    const caught = [
      `let ${subject};`,
      "try {",
      `\t${subject} = ${value};`,
      "} catch (error) {",
      `\t${subject} = error;`,
      "}",
    ];
    const isOfError =
      /throws|rejects/i.test(
        JSON.stringify(parts.map(({ old }) => old)) + file.textOf((body.steps[at] as Visit).node),
      ) || parts.some(({ path }) => path === ".message");
    const forms = [[`const ${subject} = ${value};`], caught];
    return (isOfError ? forms.reverse() : forms).map((lines) => ({ steps: at, lines, subject, expectations }));
  });
}

function testText({ scenario, varied }: Shown, file: TestFile, body: TestBody, ending: Ending, indent: string): string {
  const { steps, call, code, statement } = body;
  const texts = steps.map(({ node }) => file.textOf(node));
  const unit = /^[ \t]+/m.exec(file.text)?.[0] ?? "  ";
  const lines = [
    ...steps
      .slice(0, ending.steps)
      .flatMap((each, at) =>
        PLANS.test(texts[at] ?? "") || ENDS_TEST.test(texts[at] ?? "") ? [] : withoutAssertion(file, each),
      ),
    ...ending.lines.map((line) => line.replace(/^\t/, unit)),
    ...ending.expectations.map(({ path, value }) =>
      assertionIn(file, body, ending.subject + path, quoted(file, value)),
    ),
    ...texts
      .flatMap((text) => (PLANS.test(text) ? text.replace(/\.plan\(.*/s, ".end();") : ENDS_TEST.test(text) ? text : []))
      .slice(0, 1),
  ];
  const [{ path = "", value = "" } = {}] = ending.expectations;
  const told = varied ? `, with ${varied.edits.map((edit) => edit.told).join(" and ")}` : "";
  const claim = value === "" ? "ends well" : `${path.replace(/^\./, "") || "the result"} is ${value}`;
  const title = JSON.stringify(
    `${ownTitleOf(scenario)}${clip(told, 80)}: ${clip(claim.replaceAll('"', "'"), 80)}`.replaceAll('\\"', "'"),
  );
  const [name] = call.arguments;
  const block = `{\n${lines.map((line) => `${indent}${unit}${line.replace(/;+$/, /;\s*$/m.test(file.textOf(statement.node)) ? ";" : "")}\n`).join("")}${indent}}`;
  return edited(file.text, statement.node.start ?? 0, statement.node.end ?? 0, [
    { start: name?.start ?? 0, end: name?.end ?? 0, text: quoted(file, title), told: "" },
    { start: code.body.start ?? 0, end: code.body.end ?? 0, text: block, told: "" },
  ]);
}

/** A string in the quotes that the file prefers, unless it would need an escape for that. Other code stays as it is. */
function quoted({ text }: TestFile, code: string): string {
  const prefersSingle = text.split("'").length > text.split('"').length;
  return prefersSingle ? code.replace(/^"([^'"\\]*)"$/, "'$1'") : code;
}

/** What an assertion is about may be a step that the later ones need. One that waits for something stays. */
function withoutAssertion(file: TestFile, step: Visit): string[] {
  const inside = file.inside(step);
  const calls = inside.flatMap(({ node }) => (isCall(node) ? node : []));
  if (!file.isAssertion(step.node) || calls.some(isPoll)) return [withoutChainedExpectations(file, step)];
  const effect = inside.find(
    ({ node, parent, owner }) =>
      owner === step.owner &&
      isCall(parent) &&
      parent.arguments[0] === node &&
      !isFunction(node) &&
      (isCall(node) || node.type === "AwaitExpression"),
  );
  return effect ? [`${withoutChainedExpectations(file, effect)};`] : [];
}

function withoutChainedExpectations(file: TestFile, visit: Visit): string {
  const cuts = chainedExpectationsIn(file, visit).map((cut) => ({ ...cut, text: "" }));
  return edited(file.text, visit.node.start ?? 0, visit.node.end ?? 0, cuts);
}
