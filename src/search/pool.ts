// The inputs that are varied further: the examples, and those that reached something new.

import type { Random } from "./random.js";
import type { Feature, Reach, Trial } from "./trial.js";
import { PARENT_SOURCES, weightOfParent } from "./weights.js";

const MOST_PARENTS = 5000;
const LATEST = 12;

type Parent<Tried> = Tried & { reach: Reach };

export class Pool<Tried extends Trial> {
  readonly #seen = new Set<Feature>();
  readonly #dropped = new Set<string>();
  #all = new Weighted<Parent<Tried>>();
  #byChange = new Groups<Parent<Tried>>();
  #byFamily = new Groups<Parent<Tried>>();
  /** Of those that the search has found itself. */
  #latest: Parent<Tried>[] = [];

  get isEmpty(): boolean {
    return this.#all.items.length === 0;
  }

  /** Says whether it was kept. */
  offer(trial: Tried, isExample: boolean): boolean {
    if (!isParent(trial) || this.isDropped(trial.reach.family)) return false;
    const before = this.#seen.size;
    for (const feature of trial.reach.features) this.#seen.add(feature);
    if ((!isExample && this.#seen.size === before) || this.#all.items.length >= MOST_PARENTS) return false;
    this.#add(trial);
    if (!isExample) this.#latest = [...this.#latest, trial].slice(-LATEST);
    return true;
  }

  /** The pool must not be empty. */
  pick(random: Random): Tried {
    for (;;) {
      const { source } = random.weighted(PARENT_SOURCES);
      if (source === "any") return this.#all.pick(random);
      if (source === "family") return this.#byFamily.pick(random);
      if (source === "changed" && !this.#byChange.isEmpty) return this.#byChange.pick(random);
      if (source === "latest" && this.#latest.length > 0) return random.pick(this.#latest);
    }
  }

  isDropped(family: string): boolean {
    return this.#dropped.has(family);
  }

  dropFamily(family: string): void {
    this.#dropped.add(family);
    const isOther = ({ reach }: Parent<Tried>): boolean => reach.family !== family;
    const others = this.#all.items.filter(isOther);
    [this.#all, this.#byChange, this.#byFamily] = [new Weighted(), new Groups(), new Groups()];
    this.#latest = this.#latest.filter(isOther);
    for (const parent of others) this.#add(parent);
  }

  #add(parent: Parent<Tried>): void {
    const weight = weightOfParent(parent.reach);
    this.#all.add(parent, weight);
    this.#byFamily.add(parent.reach.family, parent, weight);
    for (const feature of new Set(parent.reach.changed)) this.#byChange.add(feature, parent, weight);
  }
}

function isParent<Tried extends Trial>(trial: Tried): trial is Parent<Tried> {
  return trial.reach !== undefined && trial.reach.promise > 0;
}

/** Each item is as likely as its weight says. */
class Weighted<Item> {
  readonly items: Item[] = [];
  /** For each item, the sum of the weights up to its own. */
  readonly #sums: number[] = [];

  add(item: Item, weight: number): void {
    this.items.push(item);
    this.#sums.push((this.#sums.at(-1) ?? 0) + weight);
  }

  pick(random: Random): Item {
    const point = random.share() * (this.#sums.at(-1) ?? 0);
    let [low, high] = [0, this.items.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.#sums[middle] as number) > point) high = middle;
      else low = middle + 1;
    }
    return this.items[low] as Item;
  }
}

/** Each group is as likely as any other, however many items it has. */
class Groups<Item> {
  readonly #byKey = new Map<Feature, Weighted<Item>>();
  readonly #groups: Weighted<Item>[] = [];

  get isEmpty(): boolean {
    return this.#groups.length === 0;
  }

  add(key: Feature, item: Item, weight: number): void {
    const group = this.#byKey.get(key) ?? new Weighted();
    if (group.items.length === 0) {
      this.#byKey.set(key, group);
      this.#groups.push(group);
    }
    group.add(item, weight);
  }

  pick(random: Random): Item {
    return random.pick(this.#groups).pick(random);
  }
}
