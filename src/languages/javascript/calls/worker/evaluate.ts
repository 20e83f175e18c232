import {
  type Await,
  type Call,
  type Expression,
  isAwait,
  isCall,
  isCode,
  isGet,
  isName,
  isSteps,
  partsOf,
  printExpression,
} from "../expression.js";

/** The calls file's top level. */
export interface Scope {
  /** Evaluates source there. */
  run(source: string): unknown;
  isHelper(name: string): boolean;
  /** Whether it is a global, or comes from one of Node's own modules. */
  isPlatform(name: string): boolean;
}

/** Hears of the arguments that a call's own chain is given. `place` reads "argument 2.decode". */
export interface ArgumentWatcher {
  given(value: unknown, place: string): void;
  /** Returns the function to pass in its place. */
  callback(original: () => unknown, place: string): unknown;
  /** A method was called on this object. It is shared unless the call's own chain made it. */
  calledOn(receiver: object, isShared: boolean): void;
  gave(call: Call, value: unknown, isPromised: boolean): void;
  /** The whole expression has this value, which nothing has awaited yet. */
  ended(value: unknown): void;
}

/** Does what the expression's source would, and shows the watcher its arguments. */
export function evaluate(expression: Expression, scope: Scope, watcher: ArgumentWatcher): unknown {
  const awaited = new Map<Expression, unknown>();
  const awaits = partsOf(expression).filter(isAwait);
  return awaits.length === 0 ? wholeValue() : settle(awaits).then(wholeValue);

  function wholeValue(): unknown {
    const value = chainValue(expression);
    watcher.ended(value);
    return value;
  }

  /** From left to right, each after those inside it. */
  async function settle(parts: readonly Await[]): Promise<void> {
    for (const part of parts) {
      if (awaited.has(part)) continue;
      await settle(partsOf(part.await).filter(isAwait));
      awaited.set(part, await chainValue(part.await));
      if (isCall(part.await)) watcher.gave(part.await, awaited.get(part), true);
    }
  }

  function chainValue(part: Expression, isLast = part === expression): unknown {
    if (isGet(part)) return memberOf(chainValue(part.of), part.get);
    if (!isCall(part)) return argumentValue(part, undefined);
    // Nothing of it is watched, so that it gives the same text as its source does in a calls file.
    if (part.isAssignment && isGet(part.call)) {
      const owner = chainValue(part.call.of) as Record<string, unknown>;
      const [value] = part.args.map((argument) => argumentValue(argument, undefined));
      owner[part.call.get] = value;
      return value;
    }
    const baseValue = (base: Expression): unknown => {
      const value = chainValue(base);
      if (!isGet(part.call) || part.isNew || Object(value) !== value) return value;
      const parts = partsOf(base);
      const start = parts.find(isName);
      const isShared = !parts.some(isCall);
      if (start && !scope.isPlatform(start.name) && (isLast || !isShared)) watcher.calledOn(value as object, isShared);
      return value;
    };
    const result = invoke(part, baseValue, (argument, index) => {
      const place = `argument ${index + 1}${isLast ? "" : ` of ${calleeName(part)}`}`;
      const value = argumentValue(argument, place);
      if (typeof value === "object" && value !== null) watcher.given(value, place);
      return value;
    });
    watcher.gave(part, result, false);
    return result;
  }

  function argumentValue(part: Expression, place: string | undefined): unknown {
    if (typeof part !== "object" || part === null) return part;
    if (Array.isArray(part)) return part.map((item, index) => argumentValue(item, place && `${place}[${index}]`));
    if (isAwait(part)) return awaited.get(part);
    if (isGet(part)) return memberOf(argumentValue(part.of, undefined), part.get);
    if (isCall(part)) {
      const plain = (inner: Expression): unknown => argumentValue(inner, undefined);
      const result = invoke(part, plain, plain);
      watcher.gave(part, result, false);
      return result;
    }
    if (isSteps(part)) throw new TypeError("steps cannot be an argument");
    if (!isName(part) && !isCode(part)) {
      return Object.fromEntries(
        part.entries.map(([key, value]) => [key, argumentValue(value, place && `${place}.${key}`)]),
      );
    }
    const value = scope.run(isName(part) ? part.name : part.code);
    // An import, a global or a class may be known by its identity, so it is passed as it is.
    const isCallback = typeof value === "function" && (isCode(part) || scope.isHelper(part.name)) && !isClass(value);
    return place && isCallback ? watcher.callback(value as () => unknown, place) : value;
  }
}

function invoke(
  call: Call,
  baseValue: (base: Expression) => unknown,
  argumentValue: (argument: Expression, index: number) => unknown,
): unknown {
  const { call: callee, args, isNew } = call;
  const self = isGet(callee) ? baseValue(callee.of) : undefined;
  const target = isGet(callee) ? memberOf(self, callee.get) : baseValue(callee);
  const values = args.map(argumentValue);
  if (typeof target !== "function")
    throw new TypeError(`${calleeName(call)} is not a ${isNew ? "constructor" : "function"}`);
  return isNew ? Reflect.construct(target, values) : Reflect.apply(target, self, values);
}

function memberOf(owner: unknown, key: string): unknown {
  return (owner as Record<string, unknown>)[key];
}

function calleeName({ call }: Call): string {
  if (isGet(call)) return call.get;
  return isName(call) ? printExpression(call) : "the result";
}

function isClass(code: object): boolean {
  return Object.getOwnPropertyDescriptor(code, "prototype")?.writable === false;
}
