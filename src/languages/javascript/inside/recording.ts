// One scenario while it runs, and how the code that is running finds it.

import { AsyncLocalStorage } from "node:async_hooks";
import type { Boundary, Observation, Scenario, Step, Value } from "../../../compare/trace.js";
import { hashOf } from "../../../util/hash.js";
import { attempt, real } from "./patch.js";

/** Of the observations of one name, so many are kept. Later ones are folded into a hash, until so many parts are read. */
const MOST_KEPT = 200;
const MOST_PARTS = 200_000;

/** What an observation costs besides its value. */
const LEAST_PARTS = 10;

export interface How {
  /** A value that equals the one before it is not observed again. */
  skipsRepeats?: boolean | undefined;
  /** Each value replaces the one before it. */
  keepsLast?: boolean | undefined;
  isOptional?: true;
  /** Puts the observation's name into the sequence that is called so. */
  order?: string | undefined;
  step?: Step;
}

interface Channel {
  last: Observation;
  count: number;
  parts: number;
  folded?: Observation;
}

export class Recording {
  readonly observations: Observation[] = [];
  readonly ran = new Set<number | string>();
  /** Each is called as the scenario ends. */
  readonly atEnd = new Map<unknown, () => void>();
  /** The parts of values that are still being read, such as a response's body. */
  readonly unread = new Set<Promise<unknown>>();
  readonly beganAt = real.milliseconds();
  step: Step;
  /** The scenario's id, or in a process that a scenario started, that one's. */
  owner: string;
  isTimed = false;
  /** Its own code has ended. A timer that fired now would do so in some runs and not in others. */
  isEnding = false;
  /** It was ended for taking too long, so its code may still be running. */
  hasTimedOut = false;
  draws = 0;
  /** Called after each observation, in a process that may be killed at any time. */
  onObserved: (() => void) | undefined;
  readonly #channels = new Map<string, Channel>();
  readonly #orders = new Map<string, Value[]>();

  constructor(readonly scenario: Scenario) {
    this.step = { line: scenario.line, code: "" };
    this.owner = scenario.id;
  }

  hasRoomFor(boundary: Boundary, name: string): boolean {
    const { count = 0, parts = 0 } = this.#channels.get(`${boundary} ${name}`) ?? {};
    return count < MOST_KEPT && parts < MOST_PARTS;
  }

  observe(boundary: Boundary, name: string, read: () => Value, how: How = {}): void {
    const key = `${boundary} ${name}`;
    const channel = this.#channels.get(key);
    if (state.isReading || (channel?.parts ?? 0) >= MOST_PARTS) return;
    const before = state.parts;
    const value = quietly(read);
    if (value === undefined) return;
    if (channel) channel.parts += LEAST_PARTS + state.parts - before;
    const { line, code } = how.step ?? this.step;
    const observation = { boundary, name, step: { line, code }, value, ...(how.isOptional && { isOptional: true }) };
    if (channel && how.keepsLast) return void Object.assign(channel.last, observation);
    if (channel && how.skipsRepeats && JSON.stringify(channel.last.value) === JSON.stringify(value)) return;
    this.#add(key, observation as Observation);
    if (how.order && (channel?.count ?? 0) < MOST_KEPT) this.#orderOf(how.order).push({ literal: name });
    this.onObserved?.();
  }

  #add(key: string, observation: Observation): void {
    const channel = this.#channels.get(key) ?? { last: observation, count: 0, parts: 0 };
    this.#channels.set(key, channel);
    channel.last = observation;
    if (channel.count++ < MOST_KEPT) return void this.observations.push(observation);
    if (!channel.folded) {
      channel.folded = { ...observation, value: "" };
      this.observations.push(channel.folded);
    }
    const hash = hashOf(JSON.stringify([channel.folded.value, observation.value])).slice(-16);
    channel.folded.value = { literal: `<${channel.count - MOST_KEPT} more, with the hash ${hash}>` };
  }

  #orderOf(name: string): Value[] {
    const items = this.#orders.get(name) ?? [];
    if (!this.#orders.has(name)) this.observations.push({ boundary: "order", name, step: this.step, value: { items } });
    this.#orders.set(name, items);
    return items;
  }
}

export const context = new AsyncLocalStorage<Recording>();

export const state = {
  /** The tests and hooks that have started and not ended, the latest last. */
  running: [] as Recording[],
  /** That of the test file which loaded last, until its tests begin. */
  loading: undefined as Recording | undefined,
  /** Whether that file's top level is still running. */
  isLoading: false,
  isReading: false,
  /** How many parts of values have been read so far. */
  parts: 0,
};

/**
 * The scenario that the running code serves. What a hook started, or a module did, serves the test that is running now.
 * What an earlier test has left behind serves none.
 */
export function current(): Recording | undefined {
  const own = context.getStore();
  if (own?.scenario.role === "test" && !state.running.includes(own)) return undefined;
  if (own && (own.scenario.role === "loading" ? state.running.length === 0 : state.running.includes(own))) return own;
  return state.running.at(-1) ?? (state.isLoading ? state.loading : undefined);
}

/** Reading a value runs getters, and what those do is not the scenario's doing. */
export function quietly<Result>(read: () => Result): Result | undefined {
  const { isReading } = state;
  state.isReading = true;
  const result = attempt(read);
  state.isReading = isReading;
  return result;
}

/** State that belongs to one scenario, and is made when it is first needed. */
export function perRecording<State>(make: (recording: Recording) => State): (recording: Recording) => State {
  const states = new WeakMap<Recording, State>();
  return (recording) => {
    if (!states.has(recording)) states.set(recording, make(recording));
    return states.get(recording) as State;
  };
}
