// Fuzzing the functions of one scope.

import { join } from "node:path";
import { type Witness, witnessOf } from "../../compare/change/place.js";
import type { SideName } from "../../compare/side.js";
import { parseCallsFile, readCallsText } from "../../languages/javascript/calls/calls-file.js";
import { ANY_ENGINE_ERROR } from "../../languages/javascript/calls/engine-errors.js";
import {
  type Expression,
  isGet,
  isName,
  isSteps,
  partsOf,
  printExpression,
} from "../../languages/javascript/calls/expression.js";
import type { Loaded } from "../../languages/javascript/calls/protocol.js";
import { appendCalls } from "../../languages/javascript/calls/write-calls.js";
import { WitnessLog } from "../../languages/javascript/change/witness-log.js";
import type { WatchedFile } from "../../languages/javascript/protocol.js";
import type { Deadline } from "../../search/search.js";
import { digestOf } from "../../util/hash.js";
import type { Finding, Found, Sides, Target } from "../target.js";
import { cleanersOf } from "./cleaners.js";
import { ComparedCalls } from "./compared-calls.js";
import { repeatCalls } from "./confirm.js";
import { gravestFirst, withoutEchoes } from "./echoes.js";
import { siftIndependent } from "./independent.js";
import type { CallsSubject } from "./subject.js";

export class CallsTarget implements Target {
  readonly name: string;
  readonly search: Target["search"];
  readonly #calls: ComparedCalls;

  constructor(
    readonly sides: Sides,
    readonly subject: CallsSubject,
    seed: number,
    readonly isVaried: boolean,
  ) {
    this.name = subject.scope.file;
    this.#calls = new ComparedCalls(sides, subject, seed);
    this.search = this.#calls.search;
  }

  get compared(): number {
    return this.#calls.tally.compared;
  }

  load(): Promise<Loaded[]> {
    return Promise.all(this.#calls.workers.hosts.map((host) => host.load()));
  }

  async start(remembered: readonly string[]): Promise<boolean> {
    const [old] = await this.load();
    // What the old side does not export has nothing to be compared with.
    const unknown = new Set(old?.missing.map(({ local }) => local));
    const isComparable = (call: Expression): boolean =>
      !partsOf(call).some((part) => isName(part) && unknown.has(part.name));
    const { examples, guesses, interfering, alone } = this.subject;
    const kept = remembered.flatMap((input) => this.#read(input));
    await this.#calls.start({
      examples: examples.filter(isComparable),
      remembered: kept.filter((call) => !isHistory(call)),
      guesses: guesses.filter(isComparable),
      interfering: interfering.filter(isComparable),
      alone: [...kept.filter(isHistory), ...alone.filter(isComparable)],
    });
    return !this.#calls.search.pool.isEmpty || this.compared > 0;
  }

  async finish(deadline: Deadline): ReturnType<Target["finish"]> {
    const { search, workers, tally } = this.#calls;
    workers.restart();
    const ofCalls = await search.conclude(deadline);
    const isSettled = !this.isVaried || ofCalls.findings.some(({ isOutOfContract }) => !isOutOfContract);
    const { findings, unconfirmed } = isSettled ? ofCalls : await this.#calls.withHistories(ofCalls, deadline);
    const distinct = gravestFirst(withoutEchoes(findings));
    const calls = new Map(distinct.flatMap(({ finding, input }) => (finding ? [[finding, input] as const] : [])));
    return {
      findings: [...calls.keys()],
      notes: tally.notes(unconfirmed),
      repeat: (some) => this.#repeat(some, calls),
    };
  }

  async #repeat(findings: readonly Finding[], calls: ReadonlyMap<Finding, Expression>): ReturnType<Found["repeat"]> {
    const [, clean] = cleanersOf(this.sides, this.subject.spec);
    const run = (some: readonly Finding[]): ReturnType<Found["repeat"]> =>
      repeatCalls(
        some.map((each) => calls.get(each) as Expression),
        this.sides.now,
        this.subject,
        clean,
      );
    const results = await run(findings);
    for (const [at, finding] of findings.entries()) {
      const known = Object.values(finding.whole ?? {});
      const isThird = (text: string | undefined): text is string => text !== undefined && !known.includes(text);
      const isBroken = (text: string): boolean =>
        text.includes(ANY_ENGINE_ERROR) && !known.join().includes(ANY_ENGINE_ERROR);
      let result = results[at];
      // A third result may come from the calls before it.
      if (isThird(result) && !isBroken(result) && at > 0) [result] = await run([finding]);
      results[at] = isThird(result) && isBroken(result) ? undefined : result;
    }
    return results;
  }

  async witness(side: SideName, watched: readonly WatchedFile[]): Promise<Witness[]> {
    const tree = side === "old" ? this.sides.old : this.sides.now;
    const { scope, spec } = this.subject;
    const calls = this.#calls.tally.representatives;
    if (calls.length === 0) return [];
    const log = new WitnessLog(tree.side, watched, join(tree.folder, "calls", `witnesses-${digestOf(this.name)}`));
    const env = { ...tree.environment, ...spec?.env };
    const host = tree.host(scope, spec, { env: { ...env, ...log.variables(env) } });
    try {
      await host.load();
      // Whatever copies a table as it loads reads every entry.
      const loaded = log.read();
      await host.run(calls, { isHurried: true });
      const values = calls.flatMap((call) => (isName(call) ? call.name : isGet(call) ? call.get : []));
      const exported = values.map((local) => scope.bindings.find((each) => each.local === local)?.imported ?? local);
      return [
        ...loaded.filter((witness) => !witness.startsWith("entry:")),
        ...log.read().slice(loaded.length),
        ...exported.map(witnessOf.export),
      ];
    } finally {
      host.close();
    }
  }

  /** A finding was confirmed alone, but a recording runs it among the other calls of its file. */
  async recordable(inputs: readonly string[], root: string): Promise<string[]> {
    const { scope, spec } = this.subject;
    const settled = this.#read(readCallsText(root, scope.file) ?? "");
    const known = new Set(settled.map((call) => printExpression(call)));
    const calls = new Map(inputs.map((input) => [input, known.has(input) ? [] : this.#read(input)]));
    const host = this.sides.old.host(scope, spec, { isPublicOnly: false });
    const { kept } = await siftIndependent(host, [...calls.values()].flat(), settled).finally(() => host.close());
    return inputs.filter((input) => calls.get(input)?.every((call) => kept.has(call)));
  }

  save(inputs: readonly string[], root: string): string[] {
    const { scope } = this.subject;
    const known = new Set(this.#read(readCallsText(root, scope.file) ?? "").map((call) => printExpression(call)));
    const calls = inputs.filter((input) => !known.has(input)).flatMap((input) => this.#read(input));
    if (calls.length > 0) appendCalls(root, scope, [calls]);
    return [scope.file];
  }

  #read(input: string): Expression[] {
    return parseCallsFile(this.name, input).calls.map(({ expression }) => expression);
  }
}

/** Steps on an object give it a name first. */
function isHistory(call: Expression): boolean {
  return isSteps(call) && call.steps[0]?.name === undefined;
}
