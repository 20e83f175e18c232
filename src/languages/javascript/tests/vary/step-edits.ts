// Edits to what a test does: a step is dropped, repeated or moved, another is added, or time passes.

import type { Node } from "@babel/types";
import { type Visit, variableOf } from "../../../../coverage/outline/syntax.js";
import { type Edit, edited } from "../../../../scenarios/tests/variation.js";
import { WEIGHTS, type WeightedEdits } from "../../../../scenarios/tests/weights.js";
import { wordsOf } from "../../../../search/value-hints.js";
import { clip } from "../../../../text/phrases.js";
import type { ChangeHints } from "../../change/hints.js";
import { loadedBy } from "../../source/outline.js";
import { namesBoundBy } from "../../source/scopes.js";
import { oneLine, shown, type VariedTest } from "./inputs.js";
import type { TestBody, TestFile } from "./test-body.js";

/** These end a test, or tell its runner when it will. */
const ENDS_TEST = /\b(done|t\.(end|plan))\b/;
const MOST_BORROWED = 60;
const PAUSE_MILLISECONDS = 100;
const OF_TIME = ["now", "setTimeout", "setInterval", "clearTimeout", "delay", "ttl"];

/** `literals` are the test's own, so that a repeated step can be given another value. */
export function stepEdits({ file, body, hints }: VariedTest, literals: readonly WeightedEdits[]): WeightedEdits[] {
  const actions = body.steps.filter((step) => isAction(file, step));
  const weightOf = (weight: number, code: string): number =>
    weight * (wordsOf(code).some((word) => hints.names.has(word)) ? WEIGHTS.callOfChanged : 1);
  const before = (step: Visit, code: string, told: string): Edit => {
    const at = step.node.start ?? 0;
    return { start: at, end: at, text: `;${code};`, told: `${told} before line ${step.node.loc?.start.line}` };
  };
  const own = actions.flatMap((step, at): WeightedEdits[] => {
    const [start, end, code] = [step.node.start ?? 0, step.node.end ?? 0, file.textOf(step.node)];
    const name = `\`${shown(file, step.node)}\``;
    const later = body.steps.slice(body.steps.indexOf(step) + 1);
    const next = actions[at + 1] === later[0] ? later[0] : undefined;
    const repeat: WeightedEdits["draw"] = (random) => {
      const tries = literals.length > 0 && random.chance(WEIGHTS.repeatedWithOtherValue) ? 30 : 0;
      const edits = Array.from({ length: tries }, () => random.weighted(literals).draw(random));
      const again = edited(
        file.text,
        start,
        end,
        edits.filter((edit) => edit.start >= start && edit.end <= end).slice(0, 1),
      );
      const told =
        again === code ? `${name} again` : `\`${clip(again.replace(/\s*\n\s*/g, " ").replace(/;$/, ""), 80)}\``;
      const target = random.pickAmong(later.slice(0, 1), later, [step]);
      return before(target, again, told);
    };
    const swapped = next && { start, end: next.node.end ?? 0, text: `${file.textOf(next.node)};\n${code};` };
    return [
      {
        weight: WEIGHTS.droppedStep,
        draw: () => ({ start, end, text: code.replace(/[^\n]+/g, "").concat(";"), told: `${name} left out` }),
      },
      { weight: weightOf(WEIGHTS.repeatedStep, code), draw: repeat },
      ...(swapped
        ? [{ weight: WEIGHTS.swappedSteps, draw: () => ({ ...swapped, told: `${name} after the next step` }) }]
        : []),
    ];
  });
  // What a test keeps in a variable, such as a response, comes from a step too.
  const kept = body.steps.flatMap((step): WeightedEdits[] => {
    const value: Node | undefined = Object(step.node).declarations?.[0].init;
    const made = value?.type === "AwaitExpression" ? value.argument : value;
    if (!value || made?.type !== "CallExpression" || loadedBy(made) !== undefined) return [];
    const code = file.textOf(value);
    const draw = (): Edit => before(step, code, `\`${clip(oneLine(code), 80)}\` once more`);
    return [{ weight: weightOf(WEIGHTS.repeatedStep, code), draw }];
  });
  const added = [...borrowedSteps(file, body), ...methodCalls(file, body, hints), ...pauses(file, body, hints)];
  const places = added
    .map(({ code, needs, share = 1 }) => ({ code, share, steps: stepsWith(body, needs) }))
    .filter(({ steps }) => steps.length > 0);
  return [
    ...own,
    ...kept,
    ...places.map(
      ({ code, share, steps }): WeightedEdits => ({
        weight: weightOf((share * WEIGHTS.addedSteps) / places.length, code),
        draw: (random) => before(random.pick(steps), code, `\`${clip(code.replace(/;$/, ""), 80)}\``),
      }),
    ),
  ];
}

interface Addition {
  code: string;
  /** The variables that the test must have declared by then. */
  needs: string[];
  /** Of the weight that an added step has. */
  share?: number;
}

function isAction(file: TestFile, { node }: Visit): boolean {
  return node.type === "ExpressionStatement" && !file.isAssertion(node) && !ENDS_TEST.test(file.textOf(node));
}

/** The steps of the file's other tests that mean something in this one too. */
function borrowedSteps(file: TestFile, body: TestBody): Addition[] {
  const ownCode = new Set(body.steps.map(({ node }) => file.textOf(node)));
  const steps = [...file.tests.values()].flatMap((other) =>
    other.steps.flatMap((step) => {
      const code = file.textOf(step.node);
      if (
        ownCode.has(code) ||
        code.includes("\n") ||
        !isAction(file, step) ||
        (/\bawait\b/.test(code) && !body.code.async)
      )
        return [];
      const needs = file.inside(step).flatMap((visit) => {
        const name = variableOf(visit) ?? "";
        const variable = file.scopes.variableAt(step, name);
        return variable && variable !== file.scopes.variableAt(body.statement, name) ? name : [];
      });
      return [[code, { code, needs }] as const];
    }),
  );
  return [...new Map(steps).values()].filter(({ needs }) => stepsWith(body, needs).length > 0).slice(0, MOST_BORROWED);
}

/** On whatever the test has made with `new`: the changed methods that need no argument, and listeners for the change's events. */
function methodCalls(file: TestFile, { steps }: TestBody, hints: ChangeHints): Addition[] {
  const held = steps.flatMap(({ node }) =>
    node.type === "VariableDeclaration"
      ? node.declarations.flatMap(({ id, init }) =>
          init?.type === "NewExpression"
            ? namesBoundBy(id).map((name) => ({ name, type: file.textOf(init.callee) }))
            : [],
        )
      : [],
  );
  return held.flatMap(({ name, type }) => {
    const listeners = hints.eventsOf(type).map((event) => `${name}.on(${JSON.stringify(event)}, () => {})`);
    const codes = [...hints.methodsOf(type).map((method) => `${name}.${method}()`), listeners.join("; ")];
    return codes.flatMap((code) => (code ? { code, needs: [name], share: WEIGHTS.stepOfChange } : []));
  });
}

function pauses(file: TestFile, { code }: TestBody, hints: ChangeHints): Addition[] {
  const faker = /\b(vi|jest)\.useFakeTimers\(/.exec(file.text)?.[1];
  if (faker) return [{ code: `${faker}.advanceTimersByTime(${10 * PAUSE_MILLISECONDS})`, needs: [] }];
  const share = hints.relevanceOf(OF_TIME) === "none" ? WEIGHTS.untimedPause : 1;
  const pause = `await new Promise((done) => setTimeout(done, ${PAUSE_MILLISECONDS}))`;
  return code.async ? [{ code: pause, needs: [], share }] : [];
}

/** The steps before which these variables are all declared. */
function stepsWith({ steps, code }: TestBody, needs: readonly string[]): Visit[] {
  const declared = new Set(code.params.flatMap(namesBoundBy));
  return steps.filter(({ node }) => {
    const isReady = needs.every((name) => declared.has(name));
    if (node.type === "VariableDeclaration")
      for (const name of node.declarations.flatMap(({ id }) => namesBoundBy(id))) declared.add(name);
    return isReady;
  });
}
