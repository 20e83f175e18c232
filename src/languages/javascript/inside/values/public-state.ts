// What a caller may rely on in an object. A refactor is free to change the rest.

import { EventEmitter } from "node:events";
import { Stats } from "node:fs";
import { types } from "node:util";
import { contentsOf } from "../../../../values/internal-slots.js";
import { pathText } from "../../../../values/path.js";
import { resultOrThrow } from "../../../../values/properties.js";
import {
  Chains,
  classNameOf,
  isErrorClass,
  type PrototypeChain,
  withoutBundlerMarks,
} from "../../../../values/prototype-chain.js";
import { PLATFORM_READERS } from "../../../../values/readers/platform.js";
import { integrity, type Place, type Shape, shapeOf } from "../../../../values/shape.js";
import { isRouting } from "../../routers.js";
import { plan } from "../plan.js";
import { unwatched } from "../witnesses.js";
import { inspectMessage } from "./http-messages.js";
import type { Field, Inspected } from "./inspected.js";

interface Depth {
  runsGetters: boolean;
  isInsideForeign: boolean;
}

/** The parts of a file's status that are the same in every checkout. */
const STATS_FIELDS = ["size", "mode"];
const PLATFORM_BASES = ["EventEmitter", "EventTarget", "Event", "Readable", "Writable", "Duplex", "Transform"];
const VUE_MARKS = ["__v_isVNode", "__vccOpts", "__file", "__name", "_isVue"];

const chains = new Chains();

/** A string stands for an object of which nothing is read. */
export function inspectObject(value: object, place: Place, depth: Depth): Inspected | Shape | string {
  const standIn = standInOf(value);
  if (standIn) return standIn;
  const message = inspectMessage(value);
  if (message) return message;
  for (const reader of depth.runsGetters ? PLATFORM_READERS : []) {
    const read = reader(value, place);
    if (read !== undefined) return read;
  }
  if (value instanceof Stats) return record("Stats", fieldsOf(value, STATS_FIELDS, depth));
  if (Object(value).__v_isRef === true) return record("Ref", fieldsOf(value, ["value"], depth));

  const chain = chains.of(value);
  const slots = contentsOf(value, chain, place);
  const hasSlots = slots.entries !== undefined || slots.argument !== undefined;
  const own = chain.prototypes.filter((prototype) => Object.hasOwn(plan.classes, classNameOf(prototype) ?? ""));
  const isError = isErrorClass(chain.builtin);
  const isForeign = chain.className !== undefined && own.length === 0;
  const kind = (integrity(value) + kindOf(chain, isForeign) + (slots.argument ? `(${slots.argument})` : "")).trimEnd();
  if (isForeign && !hasSlots && !isError) return inspectForeign(value, kind, depth);

  const allKeys = (slots.extraKeys?.() ?? Reflect.ownKeys(value)).filter((key) => typeof key === "string");
  const functions = allKeys.filter((key) => typeof fieldAt(value, key).value === "function");
  // An object that is made of closures is an instance in all but name, and may become one.
  const isInstance = chain.prototypes.length > 0 || functions.length > 0;
  const hidden = own.flatMap((prototype) => plan.classes[classNameOf(prototype) ?? ""]?.hidden ?? []);
  const isPublic = (key: string): boolean => !isInstance || !(key.startsWith("_") || hidden.includes(key));
  const inherited = own.flatMap((prototype) =>
    Object.entries(Object.getOwnPropertyDescriptors(prototype)).filter(([key]) => key !== "constructor"),
  );
  const keys = new Set([
    ...(isError ? ["name", "message", "code"].filter((key) => key in value) : []),
    ...allKeys.filter(
      (key) => !functions.includes(key) && (isError ? key !== "stack" : fieldAt(value, key).enumerable),
    ),
    ...inherited.flatMap(([key, { get }]) => (get && depth.runsGetters ? key : [])),
  ]);
  const methods = [
    ...functions,
    ...inherited.flatMap(([key, field]) => (typeof field.value === "function" ? key : [])),
  ];
  const json = depth.runsGetters && methods.includes("toJSON") && !isError ? [viewOf(value, "toJSON")] : [];
  return {
    kind,
    ...(slots.entries && { contents: shapeOf("", slots) }),
    fields: [...fieldsOf(value, [...keys].filter(isPublic), depth), ...json],
    methods: [...new Set(methods.filter(isPublic))].sort(),
    isUnordered: isInstance || isError,
    isForeign,
  };
}

/** Modules and components list what a refactor may move. */
function standInOf(value: object): string | undefined {
  if (types.isPromise(value)) return "<Promise>";
  if (types.isGeneratorObject(value)) return "<Generator>";
  if (types.isWeakMap(value) || types.isWeakSet(value)) return "<weak collection>";
  if (Array.isArray(value)) return undefined;
  const isModule = fieldAt(value, "__esModule").value === true || fieldAt(value, Symbol.toStringTag).value === "Module";
  if (isModule || types.isModuleNamespaceObject(value)) return "<module>";
  if ("$el" in value || VUE_MARKS.some((mark) => Object.hasOwn(value, mark))) return "<component>";
  return Object.hasOwn(value, "window") && Object(value).window === value ? "<window>" : undefined;
}

/** The classes that a caller can ask `instanceof` about: those that are exported, and the platform's. */
function kindOf({ builtin = "(null prototype)", className = "", classes }: PrototypeChain, isForeign: boolean): string {
  const named = isForeign
    ? // A minifier shortens names.
      [withoutBundlerMarks(className)].filter((name) => name.length > 2)
    : classes.filter((name) => plan.classes[name]?.isNamed ?? PLATFORM_BASES.includes(name)).map(withoutBundlerMarks);
  // The fields or items show these.
  const isEvident = builtin === "Object" || builtin === "Array" || (builtin === "Error" && named.length > 0);
  return [...named, ...(isEvident || (isForeign && named.length > 0) ? [] : [builtin])].join(" extends ");
}

/** By what it says of itself, or else by its own public data. Something that is alive or lazy shows only its class. */
function inspectForeign(value: object, kind: string, depth: Depth): Inspected | string {
  const has = (key: PropertyKey): boolean => typeof Reflect.get(value, key) === "function";
  if (value instanceof EventEmitter || has("emit") || has("then") || has("next") || has("unref")) return `<${kind}>`;
  if (has("toJSON") && depth.runsGetters) return { ...record(kind, [viewOf(value, "toJSON")]), isForeign: true };
  if (depth.isInsideForeign) return `<${kind}>`;
  const keys = Object.keys(value).filter(
    (key) => !key.startsWith("_") && "value" in fieldAt(value, key) && !isRouting(value, key),
  );
  const data = fieldsOf(value, keys, depth).filter(([, field]) => typeof field !== "function");
  return { ...record(kind, data), isForeign: true };
}

function record(kind: string, fields: Field[]): Inspected {
  return { kind, fields, methods: [], isUnordered: true, isForeign: false };
}

function fieldsOf(owner: object, keys: readonly string[], { runsGetters }: Depth): Field[] {
  return keys
    .filter((key) => runsGetters || !fieldAt(owner, key).get)
    .map((key) => [pathText([{ via: "property", key }], ""), resultOrThrow(() => Reflect.get(owner, key))]);
}

function viewOf(owner: object, method: string): Field {
  return [`.${method}()`, resultOrThrow(() => Object(owner)[method]())];
}

function fieldAt(owner: object, key: PropertyKey): PropertyDescriptor {
  return unwatched(Object.getOwnPropertyDescriptor(owner, key) ?? {});
}
