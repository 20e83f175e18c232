// Edits to what a test gives the code: a literal, a fixture, a collection or an option.

import { type Edit, edited } from "../../../scenarios/tests/variation.js";
import { WEIGHTS, type WeightedEdits } from "../../../scenarios/tests/weights.js";
import type { Random } from "../../../search/random.js";
import { clip } from "../../../text/phrases.js";
import type { Step } from "../helper.js";
import { cut, inserted, OPTION_VALUES, otherLiteralFor, replaced, SHOWN, type VariedTest, weightOf } from "./inputs.js";

const LITERAL = /^(["'\d]|None|True|False)/;

export function literalEdits({ text, test, peers, hints }: VariedTest): WeightedEdits[] {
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
export function valueEdits({ text, test, seen, hints }: VariedTest): WeightedEdits[] {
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

export function collectionEdits({ text, test, peers, hints }: VariedTest): WeightedEdits[] {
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
export function callEdits({ test, peers, hints, optionsOf }: VariedTest): WeightedEdits[] {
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
