// The edits that a Python test allows.

import { type Edit, type EditSource, edited } from "../../scenarios/tests/variation.js";
import { editSourceOf, WEIGHTS, type WeightedEdits } from "../../scenarios/tests/weights.js";
import type { Random } from "../../search/random.js";
import { type ValueHints, wordsOf } from "../../search/value-hints.js";
import { clip } from "../../text/phrases.js";
import type { Leaf, Span, Step, TestOutline, Written } from "./helper.js";

/** What a run saw of one test. Null is what cannot be written as a literal. */
export interface Seen {
  id: string;
  /** Where it is written, which for an inherited test is not where it runs. */
  file: string | null;
  /** Which case of its table it is. */
  case: number;
  parameters: Record<string, Written | null>;
  /** By a function's module and name. */
  calls: Record<string, Record<string, Written | null>[]>;
}

export interface VariedTest {
  text: string;
  test: TestOutline;
  /** All tests of its file. */
  peers: readonly TestOutline[];
  seen: Seen;
  hints: ValueHints;
  /** For each changed function or class, the parameters that have a default. */
  optionsOf(name: string): readonly string[];
  /** Whether a direct call of this function means the same to both sides. */
  isCallable(module: string, name: string): boolean;
}

const SHOWN = 40;
/** The share of values that become None, where the changed lines mention it. */
const AS_NONE = 0.2;
const LITERAL = /^(["'\d]|None|True|False)/;
const OPTION_VALUES = ["None", "True", "False", "0", "1", '""'];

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

function literalEdits({ text, test, peers, hints }: VariedTest): WeightedEdits[] {
  return test.leaves.map((leaf) => ({
    weight: WEIGHTS.literal * weightOf(leaf.labels, hints),
    draw: (random) => {
      const alike = peers
        .flatMap(({ leaves }) => leaves)
        .filter((each) => each.labels.join() === leaf.labels.join() && each.value !== leaf.value);
      const code =
        alike.length > 0 && random.chance(WEIGHTS.borrowedLiteral)
          ? cut(text, random.pick(alike))
          : otherLiteralFor(leaf, hints, random);
      return replaced(text, leaf, code);
    },
  }));
}

/** A case of a table, a fixture or a constant gets another value as the test begins. */
function valueEdits({ text, test, seen, hints }: VariedTest): WeightedEdits[] {
  const values = Object.entries({ ...test.constants, ...seen.parameters }).filter(([name]) => test.used.includes(name));
  return values.flatMap(([name, written]) =>
    (written?.leaves ?? []).map((leaf) => ({
      weight: (name in test.constants ? WEIGHTS.inFixture : WEIGHTS.literal) * weightOf([name, ...leaf.labels], hints),
      draw: (random) => {
        const { code = "" } = written ?? {};
        const edit = replaced(code, leaf, otherLiteralFor(leaf, hints, random));
        return {
          ...inserted(text, test.steps[0] as Step, `${name} = ${edited(code, 0, code.length, [edit])}`),
          told: `${edit.told} in ${name}`,
        };
      },
    })),
  );
}

function collectionEdits({ text, test, peers, hints }: VariedTest): WeightedEdits[] {
  const lists = test.lists.map(
    (list): WeightedEdits => ({
      weight: WEIGHTS.collection * weightOf(list.labels, hints),
      draw: (random) => {
        const { items } = list;
        const ofPeers = peers
          .flatMap(({ lists }) => lists)
          .filter(({ labels }) => labels.join() === list.labels.join());
        const runs = ofPeers.flatMap((peer) => borrowableRuns(peer.items)).filter(([first]) => !items.includes(first));
        if (runs.length > 0 && random.chance(WEIGHTS.borrowedItems)) {
          const more = random.pick(runs).join(", ");
          return {
            ...replaced(text, list, `[${[...items, more].join(", ")}]`),
            told: `${clip(more, 2 * SHOWN)} as well`,
          };
        }
        const others = [
          items.slice(0, 1),
          [...items, items[0]],
          items.toReversed(),
          items.toSpliced(random.pick([...items.keys()]), 1),
        ];
        return replaced(text, list, `[${(random.chance(WEIGHTS.emptiedList) ? [] : random.pick(others)).join(", ")}]`);
      },
    }),
  );
  const tables = test.tables.flatMap((table) =>
    table.entries.map(
      (entry, at): WeightedEdits => ({
        weight: WEIGHTS.droppedStep * weightOf([entry.replace(/:.*/s, "")], hints),
        draw: (random) => {
          const isDropped = random.chance(WEIGHTS.droppedOption);
          const none = entry.replace(/:.*/s, ": None");
          const entries = isDropped ? table.entries.toSpliced(at, 1) : table.entries.with(at, none);
          return {
            ...replaced(text, table, `{${entries.join(", ")}}`),
            told: isDropped ? `no ${clip(entry, SHOWN)}` : none,
          };
        },
      }),
    ),
  );
  return [...lists, ...tables];
}

/** Each literal alone and with the next, since a flag may need its value. */
function borrowableRuns(items: readonly string[]): [string, ...string[]][] {
  return items.flatMap((item, at): [string, ...string[]][] => {
    const next = items[at + 1] ?? "";
    return LITERAL.test(item) ? [[item], ...(LITERAL.test(next) ? [[item, next] as [string, string]] : [])] : [];
  });
}

/** Drops an option, adds one that the changed code reads, or gives them in another order. */
function callEdits({ test, peers, hints, optionsOf }: VariedTest): WeightedEdits[] {
  return test.calls.flatMap((call) => {
    const withOptions = (options: readonly string[], told: string): Edit => ({
      ...{ start: call.start, end: call.end, told },
      text: `${call.callee}(${[...call.arguments, ...options].join(", ")})`,
    });
    const own = call.options.map(([, code]) => code);
    const isUnused = (name: string): boolean => call.options.every(([other]) => other !== name);
    const ofPeers = peers
      .flatMap(({ calls }) => calls.filter(({ name }) => name === call.name))
      .flatMap(({ options }) => options);
    const borrowed = [
      ...new Set(
        ofPeers
          .filter(([name, code]) => isUnused(name) && LITERAL.test(code.slice(name.length + 1)))
          .map(([, code]) => code),
      ),
    ];
    const read = [...new Set(optionsOf(call.name))].filter(isUnused);
    const added = (code: string): Edit => withOptions([...own, code], `${clip(code, SHOWN)} added`);
    return [
      ...call.options.map(([name, code], at) => ({
        weight: WEIGHTS.droppedStep * weightOf([name], hints),
        draw: () => withOptions(own.toSpliced(at, 1), `no ${clip(code, SHOWN)}`),
      })),
      ...(own.length > 1
        ? [
            {
              weight: WEIGHTS.swappedSteps,
              draw: () => withOptions(own.toReversed(), `the options of ${call.name} reversed`),
            },
          ]
        : []),
      ...borrowed.map((code) => ({
        weight: (WEIGHTS.addedOption * weightOf([code.replace(/=.*/s, "")], hints)) / Math.sqrt(borrowed.length),
        draw: () => added(code),
      })),
      ...read.map((name) => ({
        weight: WEIGHTS.addedOption * weightOf([name], hints),
        draw: (random: Random) => added(`${name}=${random.pick(OPTION_VALUES)}`),
      })),
    ];
  });
}

function stepEdits({ text, test, peers, seen, hints }: VariedTest): WeightedEdits[] {
  const steps = test.steps.filter(({ acts }) => acts);
  const nearness = ({ code }: Step): number =>
    wordsOf(code).some((word) => hints.names.has(word)) ? WEIGHTS.callOfChanged : 1;
  const shown = ({ code }: Step): string => `\`${clip(code, 2 * SHOWN)}\``;
  const own = steps.flatMap((step, at): WeightedEdits[] => {
    const next = steps[at + 1];
    const again = next ?? test.steps.at(-1) ?? step;
    const edits: [number, Edit | false][] = [
      [WEIGHTS.repeatedStep, { ...appended(text, step, cut(text, step)), told: `${shown(step)} twice` }],
      [
        WEIGHTS.repeatedStep,
        again !== step && {
          ...appended(text, again, cut(text, step)),
          told: `${shown(step)} again after line ${again.line}`,
        },
      ],
      [
        WEIGHTS.droppedStep,
        step.writes.length === 0 && !step.isAssertion && { ...replaced(text, step, "pass"), told: `no ${shown(step)}` },
      ],
      [
        WEIGHTS.swappedSteps,
        next !== undefined &&
          !step.writes.some((name) => next.reads.includes(name)) && {
            ...{ start: step.start, end: next.end, told: `lines ${step.line} and ${next.line} swapped` },
            text: cut(text, next) + text.slice(step.end, next.start) + cut(text, step),
          },
      ],
    ];
    return edits.flatMap(([weight, edit]) => (edit ? { weight: weight * nearness(step), draw: () => edit } : []));
  });

  // What the other tests do to an object of the same name is a sensible thing to do to this one.
  const held = new Set([...Object.keys(seen.parameters), ...test.steps.flatMap(({ writes }) => writes)]);
  const borrowed = peers.flatMap((peer) => {
    const local = new Set(peer.steps.flatMap(({ writes }) => writes));
    const fits = ({ acts, reads, writes }: Step): boolean =>
      acts &&
      writes.length === 0 &&
      reads.some((name) => held.has(name)) &&
      reads.every((name) => held.has(name) || !local.has(name));
    return peer === test ? [] : peer.steps.filter((step) => fits(step) && !cut(text, step).includes("\n"));
  });
  const added = borrowed.map(
    (step): WeightedEdits => ({
      weight: (WEIGHTS.addedSteps * nearness(step)) / borrowed.length,
      draw: (random) => {
        const first = test.steps.findLastIndex(({ writes }) => writes.some((name) => step.reads.includes(name)));
        const after = random.pick(test.steps.slice(Math.max(0, first)));
        return { ...appended(text, after, cut(text, step)), told: `${shown(step)} after line ${after.line}` };
      },
    }),
  );
  return [...own, ...added];
}

/** In place of the test, with the arguments that reached the function. */
function directCalls({ text, test, seen, hints, isCallable }: VariedTest): WeightedEdits[] {
  const calls = Object.entries(seen.calls).flatMap(([key, all]) => {
    const [module = "", name = ""] = key.split(" ");
    return isCallable(module, name)
      ? all
          .filter((each) => !Object.values(each).includes(null))
          .map((each) => ({ module, name, given: Object.entries(each) as [string, Written][] }))
      : [];
  });
  const [first, last] = [test.steps[0], test.steps.at(-1)] as [Step, Step];
  return calls.flatMap(({ module, name, given }) => {
    const leaves = given.flatMap(([parameter, { leaves: own }], at) =>
      own.map((leaf) => ({ leaf, at, weight: weightOf([parameter, ...leaf.labels], hints) })),
    );
    const draw = (random: Random): Edit => {
      const { leaf, at } = random.weighted(leaves);
      const codes = given.map(([, { code }], index) =>
        index === at ? code.slice(0, leaf.start) + otherLiteralFor(leaf, hints, random) + code.slice(leaf.end) : code,
      );
      const call = `${name}(${codes.join(", ")})`;
      return {
        start: first.start,
        end: last.end,
        text: `from ${module} import ${name}\n${indentOf(text, first)}${call}`,
        told: `\`${clip(call, 20 * SHOWN)}\` in its place`,
      };
    };
    return leaves.length > 0
      ? { weight: (WEIGHTS.directCalls * Math.max(...leaves.map(({ weight }) => weight))) / calls.length, draw }
      : [];
  });
}

function otherLiteralFor({ value, isFloat }: Leaf, hints: ValueHints, random: Random): string {
  if (value === null) return random.pick(OPTION_VALUES.slice(3));
  if (hints.relevanceOf(["None"]) === "line" && random.chance(AS_NONE)) return "None";
  if (typeof value === "boolean") return value ? "False" : "True";
  if (typeof value === "string") {
    const text = hints.textFor(value, random);
    return /^(.)\1{9,}$/.test(text) ? `(${JSON.stringify(text[0])} * ${text.length})` : JSON.stringify(text);
  }
  const number = isFloat ? hints.numberFor(value, random) : Math.trunc(hints.numberFor(value, random));
  const code = isFloat && Number.isInteger(number) ? number.toFixed(1) : String(number);
  return number < 0 ? `(${code})` : code;
}

function weightOf(labels: readonly string[], hints: ValueHints): number {
  return WEIGHTS.relevance[hints.relevanceOf(labels)];
}

function cut(text: string, { start, end }: Span): string {
  return text.slice(start, end);
}

function replaced(text: string, span: Span, code: string): Edit {
  const [now, before] = [code.replace(/^\((.*)\)$/, "$1"), cut(text, span)].map((each) =>
    clip(each.replace(/\s*\n\s*/g, " "), SHOWN),
  );
  return { start: span.start, end: span.end, text: code, told: `${now} for ${before}` };
}

function inserted(text: string, before: Step, code: string): Edit {
  return { start: before.start, end: before.start, text: `${code}\n${indentOf(text, before)}`, told: "" };
}

function appended(text: string, after: Step, code: string): Edit {
  return { start: after.end, end: after.end, text: `\n${indentOf(text, after)}${code}`, told: "" };
}

function indentOf(text: string, { start }: Span): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", start - 1) + 1))?.[0] ?? "";
}
