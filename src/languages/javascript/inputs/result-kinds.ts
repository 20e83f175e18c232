// What each function's results offer, as running them has shown.

import { append } from "../../../util/lists.js";
import { type Call, type Expression, isCall, isSteps, partsOf, type Step } from "../calls/expression.js";
import type { Method, Offer } from "../calls/protocol.js";
import { type Contract, functionOf, onStart } from "./contract.js";
import { guessArguments } from "./guessed-arguments.js";

export interface Kind {
  /** Results with the same methods have the same name. */
  name: string;
  isPromised: boolean;
  isRepeated: boolean;
  methods: readonly Method[];
  /** Calls in contract that have given one, on both sides. */
  makers: Call[];
}

const MOST_MAKERS = 50;

/** The methods that both sides have. One that has gone, or takes other arguments now, may have changed along with its callers. */
export function sharedOffers(olds: readonly Offer[] = [], nows: readonly Offer[] = []): Offer[] {
  return olds.map((offer) => {
    const others = nows.find(({ at }) => at === offer.at)?.methods ?? [];
    const methods = offer.methods.flatMap((old) => {
      const now = others.find(({ name }) => name === old.name);
      const fits =
        now &&
        !now.setter === !old.setter &&
        now.required <= old.parameters.length &&
        old.required <= now.parameters.length;
      return fits ? { ...old, isChanged: old.digest !== now.digest } : [];
    });
    return { ...offer, methods };
  });
}

export function methodCall(
  receiver: Expression,
  method: Pick<Method, "name" | "setter">,
  args: Expression[] = [],
): Call {
  const call = method.name === "" ? receiver : { get: method.name, of: receiver };
  return method.setter ? { call, args, isAssignment: true } : { call, args };
}

export class ResultKinds {
  readonly #byFunction = new Map<string, Kind>();
  /** For each method, by its name and its code, the functions by which the contract knows it. */
  readonly #namesakes = new Map<string, string[]>();

  /** Each new sequence asks about all methods of its start, which may be hundreds, so their names are kept. */
  readonly #names = new Map<string, Map<Method, string>>();
  #latest: { start: Expression; name: string; names: Map<Method, string> } | undefined;

  constructor(readonly contract: Contract) {}

  of(expression: Expression): Kind | undefined {
    return this.#byFunction.get(this.#latest?.start === expression ? this.#latest.name : functionOf(expression));
  }

  /** Whether this method gives another object like its own, as a builder's do. */
  isBuilder(start: Expression, method: Method): boolean {
    return this.givenBy(start, method)?.name === this.of(start)?.name;
  }

  /** What this method of `start` gives. */
  givenBy(start: Expression, method: Method): Kind | undefined {
    const names = this.#namesOn(start);
    const name = names.get(method) ?? functionOf(methodCall(start, method));
    names.set(method, name);
    return this.#byFunction.get(name);
  }

  #namesOn(start: Expression): Map<Method, string> {
    if (this.#latest?.start !== start) {
      const key = functionOf(methodCall(start, { name: "" }));
      const names = this.#names.get(key) ?? new Map();
      this.#names.set(key, names);
      this.#latest = { start, names, name: functionOf(start) };
    }
    return this.#latest.names;
  }

  learn(input: Expression, offers: readonly Offer[]): void {
    const parts = offers.length > 0 ? partsOf(input) : [];
    for (const { at, isPromised, isRepeated = false, methods } of offers) {
      const part = parts[at] ?? null;
      const call = isSteps(input) ? onStart(part, input.steps[0] as Step) : part;
      if (!isCall(call) || methods.length === 0) continue;
      const { makers } = this.of(call) ?? this.#add(call, { isPromised, isRepeated, methods });
      const isSelfContained = call === part && !isSteps(input);
      if (isSelfContained && makers.length < MOST_MAKERS && this.contract.allows(call)) makers.push(call);
    }
  }

  #add(call: Call, offer: Omit<Kind, "name" | "makers">): Kind {
    const kind = { ...offer, name: offer.methods.map((method) => method.name).join(), makers: [] };
    this.#byFunction.set(functionOf(call), kind);
    this.contract.nameResult(functionOf(call), kind.name);
    for (const method of offer.methods) this.#introduce(call, method);
    return kind;
  }

  /** An inherited method takes the same arguments on every object that has it. */
  #introduce(start: Call, method: Method): void {
    const name = functionOf(methodCall(start, method));
    const key = `${method.name} ${method.digest}`;
    const namesakes = this.#namesakes.get(key) ?? [];
    if (namesakes.includes(name)) return;
    for (const other of namesakes) this.contract.share(name, other);
    append(this.#namesakes, key, name);
    guessArguments(this.contract, name, method);
  }
}
