// An argument as an expression. Tests may run in another realm, so nothing here uses `instanceof`.

import { types } from "node:util";
import { type Entries, type Expression, numberExpression, UNDEFINED } from "../../calls/expression.js";
import { type Link, linked, type Path } from "../../inputs/identity.js";

import { tests } from "../realms.js";

const MOST_PARTS = 2000;
const ERRORS = /^(Eval|Range|Reference|Syntax|Type|URI)?Error$/;
const TYPED_ARRAYS = /^(Big)?(Int|Uint|Float)\d+(Clamped)?Array$/;

/** Where a part lies in a value of plain objects and arrays. */
interface Position {
  path: Path;
  /** The objects that lead to it. */
  holders: Map<object, Path>;
  /** Gains each part that is one of its own holders. */
  cycles: Link[];
}

const inside = (at: Position, key: string | number): Position => ({ ...at, path: [...at.path, key] });
const construct = (name: string, ...args: Expression[]): Expression => ({ call: { name }, args, isNew: true });
const invoke = (name: string, get: string, ...args: Expression[]): Expression => ({
  call: { get, of: { name } },
  args,
});

/** Undefined where one cannot be written. `origins` says how exports and their results came to be. It runs no getter. */
export function writeValues(
  values: readonly unknown[],
  origins: WeakMap<object, Expression>,
): Expression[] | undefined {
  let parts = 0;

  /** A cycle that leaves the value, as one through a Map does, ends at the limit on parts. */
  const write = (value: unknown): Expression => {
    const start: Position = { path: [], holders: new Map(), cycles: [] };
    return linked("cyclic", writeAt(value, start), start.cycles);
  };

  const writeAt = (value: unknown, at: Position): Expression => {
    if (++parts > MOST_PARTS) return refuse();
    switch (typeof value) {
      case "string":
      case "boolean":
        return value;
      case "undefined":
        return UNDEFINED;
      case "number":
        return numberExpression(value);
      case "bigint":
        return { code: `${value}n` };
      case "symbol":
        return invoke("Symbol", "for", Symbol.keyFor(value) ?? refuse());
      case "function":
        return origins.get(value) ?? writeFunction(value);
      default:
        return value === null ? null : writeObject(value as object, at);
    }
  };

  const writeObject = (object: object, at: Position): Expression => {
    const { path, holders, cycles } = at;
    const earlier = holders.get(object);
    if (earlier) {
      cycles.push([path, earlier]);
      return Array.isArray(object) ? [] : { entries: [] };
    }
    holders.set(object, path);
    const written = writeData(object, at) ?? origins.get(object) ?? refuse();
    holders.delete(object);
    return written;
  };

  const writeFunction = (code: { name: string }): Expression => {
    const source = Function.prototype.toString.call(code);
    if (!source.endsWith("{ [native code] }")) return Object.keys(code).length === 0 ? { code: source } : refuse();
    const owner = ["Math", "JSON", "Number", "Object", "Array"].find((name) => globalAt(name)[code.name] === code);
    if (globalAt(code.name) === code) return { name: code.name };
    return owner ? { get: code.name, of: { name: owner } } : refuse();
  };

  const entriesOf = (object: object, at: Position): Entries => ({
    entries: Reflect.ownKeys(object).map((key) => {
      const property = Object.getOwnPropertyDescriptor(object, key);
      return typeof key === "string" && property?.enumerable && "value" in property
        ? [key, writeAt(property.value, inside(at, key))]
        : refuse();
    }),
  });

  const writeData = (object: object, at: Position): Expression | undefined => {
    if (types.isProxy(object)) return undefined;
    const kind = kindOf(object);
    if (kind === "Object") return hasMethods(object) && origins.has(object) ? undefined : entriesOf(object, at);
    if (kind === null) {
      const [bare, members] = [invoke("Object", "create", null), entriesOf(object, at)];
      return members.entries.length === 0 ? bare : invoke("Object", "assign", bare, members);
    }
    if (kind === "Array" && Array.isArray(object))
      return Object.keys(object).length === object.length
        ? Array.from(object, (item, index) => writeAt(item, inside(at, index)))
        : refuse();
    if (types.isDate(object) && /^(Clock)?Date$/.test(kind))
      return construct("Date", Number.isNaN(object.getTime()) ? write(Number.NaN) : object.toISOString());
    if (kind === "RegExp" && types.isRegExp(object)) return { code: String(object) };
    if ((kind === "Map" && types.isMap(object)) || (kind === "Set" && types.isSet(object)))
      return object.size === 0 ? construct(kind) : construct(kind, Array.from<unknown, Expression>(object, write));
    if (kind === "Buffer" && Buffer.isBuffer(object)) return writeBuffer(object);
    if (TYPED_ARRAYS.test(kind) && types.isTypedArray(object))
      return construct(kind, Array.from<unknown, Expression>(object, write));
    if (kind === "URL" || kind === "URLSearchParams") return construct(kind, String(object));
    return ERRORS.test(kind) && types.isNativeError(object) ? writeError(kind, object) : undefined;
  };

  const writeError = (kind: string, error: Error): Expression => {
    const made = construct(kind, error.message, ...("cause" in error ? [write({ cause: error.cause })] : []));
    return Object.keys(error).length === 0 ? made : invoke("Object", "assign", made, write({ ...error }));
  };

  try {
    return values.map(write);
  } catch {
    return undefined;
  }
}

function refuse(): never {
  throw new RangeError("unwritable");
}

function globalAt(name: string): Record<string, unknown> {
  return Reflect.get(tests.realm, name);
}

/** The name of its class. It is empty for an object that inherits from a plain one. */
function kindOf(object: object): string | null {
  const prototype = Object.getPrototypeOf(object);
  return prototype && String(Object.getOwnPropertyDescriptor(prototype, "constructor")?.value?.name ?? "");
}

function hasMethods(object: object): boolean {
  return Object.values(Object.getOwnPropertyDescriptors(object)).some(({ value }) => typeof value === "function");
}

function writeBuffer(bytes: Buffer): Expression {
  const text = bytes.toString("latin1");
  return invoke("Buffer", "from", ...(/^[\t\n\r -~]*$/.test(text) ? [text] : [bytes.toString("hex"), "hex"]));
}
