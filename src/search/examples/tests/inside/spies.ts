// Stand-ins for functions, which behave as the functions do and report the calls that tests make.

import { EventEmitter } from "node:events";
import streams from "node:stream";
import { fileURLToPath } from "node:url";
import { types } from "node:util";
import { baseOf, type Expression } from "../../../../calls/expression.js";
import { writeValues } from "./write-value.js";

export type Callable = (...args: unknown[]) => unknown;

/** In links, of which `.add(1)` has two. */
const LONGEST_CHAIN = 16;
const MOST_MEMBERS = 1000;
const NODE_CLASSES = new Set<unknown>([EventEmitter, Buffer, URL, URLSearchParams, ...Object.values(streams)]);

export class Spies {
  /** The expression for each of the subject's functions, and for what a test's call returned. */
  readonly origins = new WeakMap<object, Expression>();
  readonly callbacks = new WeakSet<object>();
  /** By the function, and by the spy itself. */
  readonly #spies = new WeakMap<object, Callable>();
  readonly #originals = new WeakMap<object, Callable>();
  readonly #visited = new WeakSet<object>();
  #depth = 0;

  constructor(
    readonly modules: ReadonlySet<string>,
    readonly report: (call: Expression | null) => void,
  ) {}

  /** Anything but a function is returned as it is. */
  on<Value>(value: Value): Value {
    if (typeof value !== "function") return value;
    const spy = this.#spies.get(value) ?? this.#spyOn(value as Callable);
    this.#spies.set(value, spy).set(spy, spy);
    return spy as Value;
  }

  /** Methods are replaced where they are, since a proxy of the object would lack its private fields. */
  onMethods(start: object): void {
    if (Array.isArray(start) || ArrayBuffer.isView(start)) return;
    for (let owner = start; owner && !this.#visited.has(owner); owner = Object.getPrototypeOf(owner)) {
      if ((types.isProxy(owner) && !this.#spies.has(owner)) || isPlatformPrototype(owner)) return;
      this.#visited.add(owner);
      for (const key of Object.getOwnPropertyNames(owner).slice(0, MOST_MEMBERS)) {
        const value: unknown = Object.getOwnPropertyDescriptor(owner, key)?.value;
        if (typeof value === "function" && !/^(_|constructor$)/.test(key) && !this.callbacks.has(value))
          Reflect.defineProperty(owner, key, { value: this.on(value) });
      }
    }
  }

  #spyOn(code: Callable): Callable {
    const apply = (_: Callable, self: unknown, args: unknown[]): unknown => {
      const callee = this.#isFromTest(apply) ? this.#calleeOf(spy, self) : undefined;
      return this.#run(callee, args, false, () => Reflect.apply(code, this.#originalOf(self), args));
    };
    const construct = (_: Callable, args: unknown[], target: object): object => {
      const callee = target === spy && this.#isFromTest(construct) ? this.origins.get(spy) : undefined;
      const make = (): object => Reflect.construct(code, args, this.#originalOf(target) as Callable);
      return this.#run(callee, args, true, make) as object;
    };
    const get = (_: Callable, key: PropertyKey, self: unknown): unknown =>
      Reflect.get(code, key, this.#originalOf(self));
    const spy: Callable = new Proxy(code, { apply, construct, get });
    this.#originals.set(spy, code);
    return spy;
  }

  /** Inside a class, its name, `new.target` and static private fields all mean the class itself. */
  #originalOf(value: unknown): unknown {
    return this.#originals.get(value as object) ?? value;
  }

  #calleeOf(spy: Callable, self: unknown): Expression | undefined {
    const own = this.origins.get(spy);
    const of = this.origins.get(self as object);
    const get = of === undefined ? undefined : keyOf(spy, self as object);
    // An export is known by its own name, unless it serves as a method of what a call returned.
    if (get === undefined || of === undefined) return own;
    return own !== undefined && lengthOf(of) === 0 ? own : { get, of };
  }

  #run(callee: Expression | undefined, values: unknown[], isNew: boolean, run: () => unknown): unknown {
    let call: Expression | undefined;
    this.#depth++;
    try {
      if (callee !== undefined) {
        const args = writeValues(values, this);
        call = args && { call: callee, args, ...(isNew && { isNew }) };
        // Before the call, which may never end.
        this.report(call ?? null);
      }
      const result = run();
      return call === undefined ? result : this.#follow(result, call);
    } finally {
      this.#depth--;
    }
  }

  #follow(result: unknown, origin: Expression): unknown {
    if (Object(result) !== result || this.callbacks.has(result as object) || lengthOf(origin) > LONGEST_CHAIN)
      return result;
    if (types.isPromise(result) && Object.keys(result).length === 0)
      return result.then((value) => this.#follow(value, { await: origin }));
    const followed = this.on(result as object);
    // A method that returns its object adds to that object's history. A function keeps its first name.
    if (typeof followed !== "function" || !this.origins.has(followed)) this.origins.set(followed, origin);
    this.onMethods(followed);
    return followed;
  }

  /** The depth alone would miss what a module calls as it loads, or after an `await`. */
  #isFromTest(trap: (...args: never[]) => unknown): boolean {
    if (this.#depth > 0) return false;
    const { prepareStackTrace, stackTraceLimit } = Error;
    const trace: { stack?: NodeJS.CallSite[] } = {};
    Object.assign(Error, { prepareStackTrace: (_: Error, sites: NodeJS.CallSite[]) => sites, stackTraceLimit: 3 });
    Error.captureStackTrace(trace, trap);
    const sites = Array.isArray(trace.stack) ? trace.stack : [];
    Object.assign(Error, { prepareStackTrace, stackTraceLimit });
    const file = sites.map((site) => site.getFileName()).find(Boolean) ?? "";
    return !this.modules.has(file.startsWith("file:") ? fileURLToPath(file) : file);
  }
}

function isPlatformPrototype(prototype: object): boolean {
  const owner: unknown = Object.getOwnPropertyDescriptor(prototype, "constructor")?.value;
  if (typeof owner !== "function" || types.isProxy(owner)) return false;
  return NODE_CLASSES.has(owner) || Function.prototype.toString.call(owner).endsWith("{ [native code] }");
}

function keyOf(method: Callable, self: object): string | undefined {
  for (let owner = self; owner; owner = Object.getPrototypeOf(owner)) {
    const holds = (key: string): boolean => Object.getOwnPropertyDescriptor(owner, key)?.value === method;
    const key = holds(method.name) ? method.name : Object.getOwnPropertyNames(owner).find(holds);
    if (key !== undefined) return key;
  }
  return undefined;
}

function lengthOf(chain: Expression): number {
  const base = baseOf(chain);
  return base === undefined ? 0 : 1 + lengthOf(base);
}
