// Objects of libraries that mix their value with how they came by it. Each is known by the mark that its library checks.

import { types } from "node:util";
import { ownProperties, sortedBy } from "../properties.js";
import { type Reader, shapeOf } from "../shape.js";

type Fields = Record<string | symbol, unknown>;

interface LibraryObject {
  name: string;
  isOne(value: Fields): boolean;
  /** All that a caller can learn from it. */
  view(value: Fields): Fields;
}

const LIBRARY_OBJECTS: readonly LibraryObject[] = [
  {
    name: "Moment",
    isOne: (value) => value._isAMomentObject === true && typeof value.utcOffset === "function",
    view: (value) => ({
      time: call(value, "toISOString", true),
      isLocal: call(value, "isLocal"),
      zone: Object(value._z).name,
      locale: call(value, "locale"),
    }),
  },
  {
    // Vue's, and its computed values.
    name: "Ref",
    isOne: (value) => value.__v_isRef === true,
    view: (value) => ({ value: value.value, isReadonly: value.__v_isReadonly === true }),
  },
  {
    name: "Signal",
    isOne: (value) => value.brand === Symbol.for("preact-signals"),
    view: (value) => ({ value: call(value, "peek") }),
  },
  {
    // RxJS's. It copies its observers when it first tells them something.
    name: "Subject",
    isOne: (value) => typeof value.asObservable === "function" && Array.isArray(value.observers),
    view: (value) => {
      const { currentObservers: _, observers, ...rest } = value;
      return { kind: value.constructor.name, ...rest, observers: Object(observers).length };
    },
  },
  {
    // yup's. Each method makes a copy, and assigns its fields in another order.
    name: "Schema",
    isOne: (value) => value.__isYupSchema__ === true,
    view: (value) => {
      const tables = ["spec", "internalTests", "exclusiveTests"].map((key) => [key, inOrder(Object(value[key]))]);
      return inOrder({ ...value, ...Object.fromEntries(tables) });
    },
  },
];

export const readLibraryObject: Reader = (value, place) => {
  const prototype: object | null = types.isProxy(value) ? null : Object.getPrototypeOf(value);
  const isInstance = prototype !== null && Object.getPrototypeOf(prototype) !== null;
  const known = place.rules > 2 && isInstance && LIBRARY_OBJECTS.find(({ isOne }) => isOne(value as Fields));
  if (!known) return undefined;
  const view = known.view(value as Fields);
  return { ...shapeOf(known.name, { entries: ownProperties(view, Object.keys(view), place) }), isInstance: true };
};

function call(owner: Fields, method: string, ...args: unknown[]): unknown {
  return Reflect.apply(owner[method] as () => unknown, owner, args);
}

function inOrder(fields: Fields): Fields {
  const defined = Object.entries(fields).filter(([, field]) => field !== undefined);
  return Object.fromEntries(sortedBy(defined, ([key]) => key));
}
