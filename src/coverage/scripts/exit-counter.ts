import type { Callee } from "../outline/callees.js";
import type { Exits } from "../outline/exits.js";
import type { Position } from "../outline/positions.js";

/** How often V8 says that a place ran. */
export type CountAt = (at: Position | undefined) => number;

/** Exits, with the counts of the script that they are in. */
export type CountedExits = readonly [exits: Exits, countAt: CountAt];

/** What is known of some exits under one script's counts. */
interface Tally {
  /** The places that were taken, each with its count. A place counts once, however many chains of calls lead to it. */
  taken: Map<Position | undefined, number>;
  callers: Tally[];
}

/** Tells how often something was left early, by following its calls through the scripts that ran together. */
export class ExitCounter {
  readonly #tallies = new Map<CountAt, Map<Exits, Tally>>();

  constructor(readonly functionsFor: (callee: Callee) => readonly CountedExits[]) {}

  timesTaken(...root: CountedExits): number {
    const pending: [Tally, CountedExits][] = [];
    const tallyOf = ([exits, countAt]: CountedExits): Tally => {
      const tallies = this.#tallies.get(countAt) ?? new Map<Exits, Tally>();
      const tally = tallies.get(exits) ?? { taken: new Map(), callers: [] };
      if (!tallies.has(exits)) pending.push([tally, [exits, countAt]]);
      this.#tallies.set(countAt, tallies.set(exits, tally));
      return tally;
    };
    const { taken } = tallyOf(root);
    for (const [tally, [exits, countAt]] of pending) {
      for (const at of exits.places) if (countAt(at) > 0) handUp(tally, at, countAt(at));
      for (const called of this.#calledBy(exits, countAt).map(tallyOf)) {
        called.callers.push(tally);
        for (const [at, count] of called.taken) handUp(tally, at, count);
      }
    }
    return [...taken.values()].reduce((sum, count) => sum + count, 0);
  }

  #calledBy({ inner, call }: Exits, countAt: CountAt): CountedExits[] {
    if (call && countAt(call.at) === 0) return [];
    const own = inner.map((exits): CountedExits => [exits, countAt]);
    return call?.callee ? [...own, ...this.functionsFor(call.callee)] : own;
  }
}

/** Calls may go round in a circle, so each place is passed to the callers as it is found. */
function handUp(from: Tally, at: Position | undefined, count: number): void {
  const pending = [from];
  for (const { taken, callers } of pending) {
    if (taken.has(at)) continue;
    taken.set(at, count);
    for (const caller of callers) pending.push(caller);
  }
}
