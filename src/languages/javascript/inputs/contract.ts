// What the examples and declarations say may stand in each place of a call.

import { append } from "../../../util/lists.js";
import {
  baseOf,
  type Call,
  type Expression,
  isAwait,
  isCall,
  isCode,
  isEntries,
  isGet,
  isName,
  isSteps,
  partsOf,
  printExpression,
  type Step,
} from "../calls/expression.js";
import { unlinked } from "./identity.js";

/** A place such as `parse#2.decode`, and the same with every key left open: `parse#2.*`. */
export interface Place {
  exact: string;
  loose: string;
  /** Its last step, if that is to a member of an object. */
  key?: string;
}

interface Seen {
  types: Set<string>;
  values: Expression[];
  /** For the objects that stood here. */
  keys: string[];
}

const MOST_VALUES = 700;
const SIMPLE_TYPE = /^(string|number|boolean|null|undefined|array)$/;
const DATA_TYPES = ["null", "object", "array", "boolean", "string", "number"];
const NONE: ReadonlySet<string> = new Set();

export class Contract {
  /** The strings of all examples. A function with few of its own often takes what the others do. */
  readonly texts: string[];
  readonly #places = new Map<string, Seen>();
  /** For each function, the fewest arguments that an example gives it. */
  readonly #fewest = new Map<string, number>();
  readonly #guessed = new Set<string>();
  readonly #declared = new Set<string>();
  readonly #lists = new Map<string, Expression[][]>();
  readonly #admitted = new Map<string, Expression[][]>();
  readonly #results = new Map<string, string>();

  /**
   * `guesses` rest on no type, so they count only in the places where no example has a value. `signatures` are the
   * declared lists of arguments of the functions that only a result leads to.
   */
  constructor(
    examples: readonly Expression[],
    guesses: readonly Expression[] = [],
    readonly signatures: Readonly<Record<string, Expression[][]>> = {},
  ) {
    this.texts = [...new Set(examples.flatMap((call) => partsOf(call).filter((part) => typeof part === "string")))];
    for (const calls of [examples, guesses]) {
      const settled = new Set([...this.#places.keys(), ...this.#fewest.keys()]);
      for (const call of calls.flatMap(chainsOf).flatMap(callsInChain)) {
        const name = functionOf(call);
        if (calls === examples) append(this.#lists, name, call.args);
        this.#take(name, call.args, settled);
      }
    }
  }

  knows(name: string): boolean {
    return this.#fewest.has(name);
  }

  /** The lists of arguments that examples and declarations give it. */
  listsOf(name: string): readonly Expression[][] {
    return this.#lists.get(name) ?? [];
  }

  /** Allows a function these lists of arguments, which are guesses unless they come from its declared types. */
  admit(name: string, lists: readonly Expression[][], { areDeclared = false } = {}): void {
    if (areDeclared) this.#declared.add(name);
    this.#guessed.add(name);
    for (const args of lists) {
      append(this.#admitted, name, args);
      this.#take(name, args, NONE);
    }
  }

  admittedFor(name: string): readonly Expression[][] {
    return this.#admitted.get(name) ?? [];
  }

  /** The two are one function, so each takes what the other does. */
  share(one: string, other: string): void {
    for (const args of this.listsOf(one)) this.#take(other, args, NONE);
    for (const args of this.listsOf(other)) this.#take(one, args, NONE);
  }

  /** Functions whose results have the same name may stand in each other's places. */
  nameResult(name: string, result: string): void {
    this.#results.set(name, result);
  }

  /** Whether any of its arguments rests on no more than a parameter's name. */
  isGuessed(expression: Expression): boolean {
    return (
      this.#guessed.size > 0 &&
      chainsOf(expression)
        .flatMap(callsInChain)
        .some((call) => this.#guessed.has(functionOf(call)))
    );
  }

  fewestOf(name: string): number {
    return this.#fewest.get(name) ?? 0;
  }

  /** `results` has the type that each variable of some steps turned out to hold. */
  allows(expression: Expression, results: ReadonlyMap<string, string> = new Map()): boolean {
    const variables = isSteps(expression) ? expression.steps.map(({ name }) => name) : [];
    return chainsOf(expression)
      .flatMap(callsInChain)
      .every((call) => {
        const name = functionOf(call);
        const fewest = this.#fewest.get(name) ?? Infinity;
        const isAllowed = (value: Expression, index: number): boolean =>
          (index >= fewest && typeOf(value) === "undefined") ||
          (isName(value) &&
            variables.includes(value.name) &&
            this.#allowsResult(name, index, results.get(value.name))) ||
          this.#allowsAt(value, argumentPlace(name, index));
        return call.args.length >= fewest && call.args.every(isAllowed);
      });
  }

  /** The strings of a call that got somewhere without throwing are likely to be valid elsewhere too. */
  hear(call: Expression, result = "throws"): void {
    if (/^(throws|null|undefined|false)/.test(result) || this.texts.length > MOST_VALUES) return;
    for (const part of partsOf(call)) if (typeof part === "string" && !this.texts.includes(part)) this.texts.push(part);
  }

  valuesAt(place: Place): readonly Expression[] {
    return this.#seenAt(place)?.values ?? [];
  }

  keysAt(place: Place): readonly string[] {
    return this.#seenAt(place)?.keys ?? [];
  }

  #take(name: string, args: readonly Expression[], settled: ReadonlySet<string>): void {
    if (!settled.has(name)) this.#fewest.set(name, Math.min(args.length, this.#fewest.get(name) ?? Infinity));
    for (const [index, value] of args.entries()) this.#learn(value, argumentPlace(name, index), settled);
  }

  #seenAt({ exact, loose }: Place): Seen | undefined {
    return this.#places.get(exact) ?? this.#places.get(loose);
  }

  /** Where the arguments are only guessed, what the program itself has made is as likely as any. */
  #allowsResult(name: string, index: number, type: string | undefined): boolean {
    if (type === undefined || !(this.#lists.has(name) || this.#declared.has(name))) return true;
    const types = [...(this.#seenAt(argumentPlace(name, index))?.types ?? NONE)];
    return types.some((each) => each === type || (type === "object" && !SIMPLE_TYPE.test(each)));
  }

  #allowsAt(value: Expression, place: Place): boolean {
    const types = this.#seenAt(place)?.types ?? NONE;
    const takesAnything = DATA_TYPES.every((type) => types.has(type));
    if (takesAnything) return types.has("cyclic") || partsOf(value).every((part) => typeOf(part) !== "cyclic");
    const result = this.#results.get(typeOf(value));
    const isLike = (type: string): boolean => result !== undefined && this.#results.get(type) === result;
    if (!types.has(typeOf(value)) && ![...types].some(isLike)) return false;
    return membersOf(value, place).every(([member, inner]) => this.#allowsAt(member, inner));
  }

  #learn(value: Expression, place: Place, settled: ReadonlySet<string>): void {
    if (settled.has(place.exact) && !this.#places.get(place.exact)?.types.has(typeOf(value))) return;
    for (const name of new Set([place.exact, place.loose])) {
      const seen = this.#places.get(name) ?? { types: new Set(), values: [], keys: [] };
      this.#places.set(name, seen);
      const isNewType = !seen.types.has(typeOf(value));
      seen.types.add(typeOf(value));
      if (isNewType || (seen.values.length < MOST_VALUES && !seen.values.includes(value))) seen.values.push(value);
      for (const [key] of isEntries(value) ? value.entries : []) if (!seen.keys.includes(key)) seen.keys.push(key);
    }
    for (const [member, inner] of membersOf(value, place)) this.#learn(member, inner, settled);
  }
}

/** A step as if it were called straight on what the first step makes. */
export function onStart(step: Expression, first: Step): Expression {
  if (isName(step)) return step.name === first.name ? first.value : step;
  if (isCall(step)) return { ...step, call: onStart(step.call, first) };
  if (isGet(step)) return { ...step, of: onStart(step.of, first) };
  return isAwait(step) ? onStart(step.await, first) : step;
}

function chainsOf(expression: Expression): Expression[] {
  const [first, ...rest] = isSteps(expression) ? expression.steps : [];
  return first ? [first.value, ...rest.map(({ value }) => onStart(value, first))] : [expression];
}

/** The calls that lead to the result, the last one first. Those inside arguments are not among them. */
export function callsInChain(expression: Expression): Call[] {
  const calls: Call[] = [];
  for (let link: Expression | undefined = expression; link !== undefined; link = baseOf(link))
    if (isCall(link)) calls.push(link);
  return calls;
}

/** Whether it only reads an export, and calls nothing. */
export function isValue(expression: Expression): boolean {
  return callsInChain(expression).length === 0;
}

/** Names what a call calls: `parse`, or `Jar()add` for a method of any instance, however the chain got there. */
export function functionOf(expression: Expression): string {
  const calls = callsInChain(expression);
  const [last, first] = [calls[0], calls.at(-1)];
  if (!last || !first) return printExpression(expression);
  if (last === first) return isName(first.call) ? first.call.name : printExpression(first.call);
  if (isCall(last.call)) return `${functionOf(last.call)}()`;
  return `${functionOf(first)}()${Object(last.call).get ?? ""}`;
}

export function argumentPlace(name: string, index: number): Place {
  const exact = `${name}#${index}`;
  return { exact, loose: exact };
}

export function keyPlace({ exact, loose }: Place, key: string): Place {
  return { exact: `${exact}.${key}`, loose: `${loose}.*`, key };
}

export function itemPlace({ exact, loose }: Place): Place {
  return { exact: `${exact}[]`, loose: `${loose}[]` };
}

function membersOf(value: Expression, place: Place): [Expression, Place][] {
  const literal = unlinked(value)?.literal;
  if (literal !== undefined) return membersOf(literal, place);
  if (Array.isArray(value)) return value.map((item) => [item, itemPlace(place)]);
  if (isCall(value)) return value.args.map((item, index) => [item, argumentPlace(functionOf(value), index)]);
  return isEntries(value) ? value.entries.map(([key, member]) => [member, keyPlace(place, key)]) : [];
}

export function typeOf(value: Expression): string {
  if (typeof value !== "object" || value === null) return value === null ? "null" : typeof value;
  if (Array.isArray(value)) return "array";
  if (isEntries(value)) return "object";
  if (isName(value)) return /^(NaN|Infinity)$/.test(value.name) ? "number" : value.name;
  const tied = unlinked(value);
  // Any code that takes objects must bear meeting one twice, but few promise to bear a cycle.
  if (tied) return tied.identity === "cyclic" ? "cyclic" : typeOf(tied.literal);
  if (!isCode(value)) return functionOf(value);
  if (/^-(0|Infinity)$/.test(value.code)) return "number";
  if (/^\d+n$/.test(value.code)) return "bigint";
  return value.code.startsWith("/") ? "regexp" : "code";
}
