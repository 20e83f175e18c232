// The mock functions of Vitest, Jest and node:test, as the arguments of their calls.

import { types } from "node:util";
import { arrayContents } from "../collections.js";
import { isObject } from "../literals.js";
import { ownProperties, resultOrThrow } from "../properties.js";
import { classNameOf } from "../prototype-chain.js";
import { joined, type Reader, shapeOf } from "../shape.js";

const MOCK_API = /^(_isMockFunction|_protoImpl\w*|mock([A-Z]\w*)?|getMock\w+|withImplementation)$/;

export const readMock: Reader = (value, place) => {
  const calls = typeof value === "function" ? callsOf(value) : undefined;
  if (!calls) return undefined;
  const keys = Object.keys(value).filter((key) => !MOCK_API.test(key));
  const own = ownProperties(value, keys, place);
  const entries = joined(arrayContents(calls, place.rules).entries ?? [], own);
  return { ...shapeOf("<mock> calls", { isList: true, entries }), isInstance: true };
};

function callsOf(code: object): unknown[] | undefined {
  if (Object.getOwnPropertyDescriptor(code, "_isMockFunction")?.value === true) {
    const calls: unknown = Reflect.get(code, "mock")?.calls;
    return Array.isArray(calls) ? calls : undefined;
  }
  // A mock of node:test is a proxy, which answers to `mock` without listing it.
  const context = types.isProxy(code) ? resultOrThrow(() => Reflect.get(code, "mock")) : undefined;
  if (!isObject(context) || classNameOf(Object.getPrototypeOf(context) ?? {}) !== "MockFunctionContext")
    return undefined;
  return (context as { calls: { arguments: unknown[] }[] }).calls.map((call) => call.arguments);
}
