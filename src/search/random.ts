import { seeded } from "../values/seeded.js";

export class Random {
  readonly #next: () => number;

  constructor(seed: number) {
    this.#next = seeded(String(seed));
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

  /** An item of one of the lists that have any. Each list is as likely as the others, however long it is. */
  pickAmong<Item>(...lists: (readonly Item[])[]): Item {
    return this.pick(this.pick(lists.filter((list) => list.length > 0)));
  }
}
