// Which parts of a value differ between the sides. What varies between the runs of one side is noise, and is masked.

import { alignTexts } from "../diff/sequences.js";
import { append } from "../util/lists.js";
import { isSteady, mapSamples, mayBeId, onlyOnOneSide, type Samples, textsDiffer } from "./noisy-text.js";
import { type Composite, isComposite, isLiteral, type Value } from "./trace.js";

/** Undefined is what a side lacks. */
export interface ChangedPart {
  path: string;
  old: Value | undefined;
  new: Value | undefined;
}

export const KEY_ORDER = "keys in the order";

type Held = Value | undefined;

interface MaskedId {
  texts: Samples<string>;
  /** Gains the part, should this id turn out to be another one. */
  parts: ChangedPart[];
  path: string;
}

/** Compares the values of one scenario. It keeps track of masked ids, since one id in two places must stay one id. */
export class ValueComparer {
  masked = 0;
  readonly #ids: MaskedId[] = [];

  /** The list is complete only once `matchIds` has run. */
  changedParts(values: Samples<Held>): ChangedPart[] {
    const parts: ChangedPart[] = [];
    this.#compare(values, "", parts);
    return parts;
  }

  /** Adds a part wherever one side repeats an id and the other does not. */
  matchIds(): void {
    for (const [side, other] of [["old", "new"] as const, ["new", "old"] as const]) {
      const places = new Map<string, MaskedId[]>();
      for (const id of this.#ids) append(places, id.texts[side].join("\n"), id);
      for (const [first, ...rest] of places.values()) {
        for (const { texts, parts, path } of rest) {
          if (texts[other].some((text, run) => text === first?.texts[other][run])) continue;
          const [same, another] = [{ literal: "<the same id as before>" }, { literal: "<another id>" }];
          parts.push(side === "old" ? { path, old: same, new: another } : { path, old: another, new: same });
        }
      }
    }
  }

  #compare(values: Samples<Held>, path: string, parts: ChangedPart[]): void {
    const whole = { path, old: values.old[0], new: values.new[0] };
    const types = mapSamples(values, typeOf);
    if (!isSteady(types.old) || !isSteady(types.new)) this.masked++;
    else if (types.old[0] !== types.new[0]) parts.push(whole);
    else if (isComposite(whole.old)) this.#compareComposites(values as Samples<Composite>, path, parts);
    else if (this.#leavesDiffer(values, path, parts)) parts.push(whole);
  }

  #leavesDiffer(values: Samples<Held>, path: string, parts: ChangedPart[]): boolean {
    const texts = mapSamples(values, (value) => (isLiteral(value) ? value.literal : String(value)));
    const onNoise = (noisy: Samples<string>): void => {
      this.masked++;
      if ([...noisy.old, ...noisy.new].every(mayBeId)) this.#ids.push({ texts: noisy, parts, path });
    };
    return textsDiffer(texts, onNoise);
  }

  #compareComposites(values: Samples<Composite>, path: string, parts: ChangedPart[]): void {
    const items = mapSamples(values, ({ items = [] }) => items);
    for (const pair of this.pairItems(items, JSON.stringify))
      this.#compare(pair.items, `${path}[${pair.index}]`, parts);
    this.#compareFields(values, path, parts);
    const [gone] = onlyOnOneSide(mapSamples(values, ({ methods = [] }) => methods));
    for (const name of gone) parts.push({ path: `${path}.${name}`, old: { literal: "<function>" }, new: undefined });
  }

  #compareFields(values: Samples<Composite>, path: string, parts: ChangedPart[]): void {
    const fields = mapSamples(values, ({ fields = [] }) => new Map(fields));
    const names = mapSamples(fields, (each) => [...each.keys()]);
    const all = [...names.old, ...names.new];
    const sets = mapSamples(names, (each) => each.toSorted().join("\n"));
    if (!(isSteady(sets.old) && isSteady(sets.new)) && isSteady(all.map(({ length }) => length))) {
      // The names themselves are noise, as generated ids are, so only positions can pair the values.
      this.masked++;
      for (const [at, name] of (all[0] ?? []).entries())
        this.#compare(
          mapSamples(values, (each) => each.fields?.[at]?.[1]),
          path + name,
          parts,
        );
      return;
    }
    for (const name of new Set(all.flat()))
      this.#compare(
        mapSamples(fields, (each) => each.get(name)),
        path + name,
        parts,
      );

    if ([...values.old, ...values.new].some(({ isUnordered }) => isUnordered)) return;
    const everywhere = (name: string): boolean => [...fields.old, ...fields.new].every((each) => each.has(name));
    const orders = mapSamples(names, (each) => each.filter(everywhere).join(" "));
    if (isSteady(orders.old) && isSteady(orders.new) && orders.old[0] !== orders.new[0]) {
      const [old, now] = [orders.old[0], orders.new[0]].map((order) => ({ literal: `${KEY_ORDER} ${order}` }));
      parts.push({ path, old, new: now });
    }
  }

  /** The items to compare with each other. One that a side lacks is paired with undefined. */
  pairItems<Item>(
    lists: Samples<readonly Item[]>,
    keyOf: (item: Item) => string,
  ): { index: number; items: Samples<Item | undefined> }[] {
    const counts = mapSamples(lists, ({ length }) => length);
    const pair = (oldAt: number, newAt: number) => ({
      index: oldAt < 0 ? newAt : oldAt,
      items: { old: lists.old.map((list) => list[oldAt]), new: lists.new.map((list) => list[newAt]) },
    });
    if (isSteady([...counts.old, ...counts.new])) return (lists.old[0] ?? []).map((_, at) => pair(at, at));

    const keys = mapSamples(lists, (list) => list.map((item) => keyOf(item)));
    const [oldKeys = [], newKeys = []] = [keys.old[0], keys.new[0]];
    if (isSteady(counts.old) && isSteady(counts.new)) return unmatched(oldKeys, newKeys).map((at) => pair(...at));

    // Where even the number of items is noise, only an item that one side always has and the other never has counts.
    this.masked++;
    const [gone, added] = onlyOnOneSide(keys);
    const lone = (side: "old" | "new", key: string) => {
      const index = keys[side][0]?.indexOf(key) ?? 0;
      return { index, items: { old: [undefined], new: [undefined], [side]: [lists[side][0]?.[index]] } };
    };
    return [...gone.map((key) => lone("old", key)), ...added.map((key) => lone("new", key))];
  }
}

/** The positions of the items that are not in both lists, paired where one took another's place. -1 is none. */
function unmatched(old: readonly string[], now: readonly string[]): [number, number][] {
  return alignTexts(old, now).flatMap(({ oldStart, oldEnd, newStart, newEnd }) =>
    Array.from({ length: Math.max(oldEnd - oldStart, newEnd - newStart) }, (_, at): [number, number] => [
      oldStart + at < oldEnd ? oldStart + at : -1,
      newStart + at < newEnd ? newStart + at : -1,
    ]),
  );
}

function typeOf(value: Held): string {
  if (isComposite(value)) return `${value.items ? "list" : "record"} ${value.kind ?? ""}`;
  return isLiteral(value) ? "literal" : value === null ? "null" : typeof value;
}
