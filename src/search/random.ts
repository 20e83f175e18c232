import { seeded } from "../values/seeded.js";

export class Random {
  readonly #next: () => number;

  constructor(seed: number) {
    this.#next = seeded(String(seed));
  }

  /** From 0 up to 1. */
  share(): number {
    return this.#next();
  }

  below(limit: number): number {
    return Math.floor(this.#next() * limit);
  }

  chance(share: number): boolean {
    return this.#next() < share;
  }

  /** The list must not be empty. */
  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)] as Item;
  }

  /** Each is as likely as its weight says. The list must not be empty. */
  weighted<Item extends { weight: number }>(items: readonly Item[]): Item {
    let left = this.#next() * items.reduce((sum, { weight }) => sum + weight, 0);
    for (const item of items) {
      left -= item.weight;
      if (left < 0) return item;
    }
    return items.at(-1) as Item;
  }

  /** An item of one of the lists that have any. Each list is as likely as the others, however long it is. */
  pickAmong<Item>(...lists: (readonly Item[])[]): Item {
    return this.pick(this.pick(lists.filter((list) => list.length > 0)));
  }
}
