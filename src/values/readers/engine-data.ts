// Objects of the platform that keep their data in the engine, and give it up only through a method.

import { createHash, ECDH, Hash, KeyObject, type webcrypto } from "node:crypto";
import { types } from "node:util";
import { ownProperties, property, sortedBy } from "../properties.js";
import { Chains, classNameOf, isNative, typeName } from "../prototype-chain.js";
import { joined, type Member, type Reader, shapeOf, Verbatim } from "../shape.js";
import { gettersOf } from "./interfaces.js";

interface EngineData {
  name: string;
  members: Member[];
}

const chains = new Chains();

export const readEngineData: Reader = (value, place) => {
  const prototype: object | null = Object.getPrototypeOf(value);
  if (place.rules < 3 || prototype === null || prototype === Object.prototype || prototype === Array.prototype) return;
  const data = types.isProxy(value) ? undefined : dataOf(value);
  if (!data) return;
  const { prototypes } = chains.of(value);
  // Node's own subclasses of KeyObject say no more than its type does.
  const depth = types.isKeyObject(value) ? 0 : prototypes.map(classNameOf).lastIndexOf(lastWord(data.name));
  const subclasses = prototypes.slice(0, Math.max(0, depth));
  const classes = subclasses.flatMap((subclass) => classNameOf(subclass) ?? []);
  // The fields of a hash are those of a stream.
  const keys = value instanceof Hash ? [] : Object.keys(value);
  const entries = joined(data.members, ownProperties(value, keys, place), gettersOf(value, subclasses));
  const name = typeName({ builtin: data.name, className: classes[0], classes }, place.rules);
  return { ...shapeOf(name, { entries }), isInstance: true };
};

function dataOf(value: object): EngineData | undefined {
  if (types.isKeyObject(value)) return { name: "KeyObject", members: keyMembers(value) };
  if (types.isCryptoKey(value)) return { name: "CryptoKey", members: cryptoKeyMembers(value) };
  if (value instanceof Hash) return { name: "Hash", members: [call("digest", () => value.copy().digest("hex"))] };
  if (value instanceof ECDH) return { name: "ECDH", members: [call("getPublicKey", () => value.getPublicKey("hex"))] };

  const deref = nativeMethod(value, "deref");
  if (deref?.className === "WeakRef") return { name: "WeakRef", members: [call("deref", deref.call)] };
  const options = nativeMethod(value, "resolvedOptions");
  if (!options) return undefined;
  // Their order differs between versions of Node.
  const sorted = (): object => Object.fromEntries(sortedBy(Object.entries(Object(options.call())), ([key]) => key));
  return { name: `Intl.${options.className}`, members: [call("resolvedOptions", sorted)] };
}

/** A baseline is committed, so it holds only a hash of the key. */
function keyMembers(key: KeyObject): Member[] {
  const bytes = (): Buffer =>
    key.type === "secret"
      ? key.export()
      : key.export({ format: "der", type: key.type === "public" ? "spki" : "pkcs8" });
  const digest = (): Verbatim => new Verbatim(`<sha256 ${createHash("sha256").update(bytes()).digest("hex")}>`);
  return [property("type", () => key.type), call("export", digest)];
}

function cryptoKeyMembers(key: webcrypto.CryptoKey): Member[] {
  const getters = (["algorithm", "extractable", "usages"] as const).map((name) => property(name, () => key[name]));
  return [...keyMembers(KeyObject.from(key)), ...getters];
}

/** It goes by the class that defines the method, so that an object of another realm is known too. */
function nativeMethod(value: object, name: string): { className: string | undefined; call(): unknown } | undefined {
  for (let at = Object.getPrototypeOf(value); at !== null && !types.isProxy(at); at = Object.getPrototypeOf(at)) {
    const method = Object.getOwnPropertyDescriptor(at, name)?.value;
    if (isNative(method)) return { className: classNameOf(at), call: () => Reflect.apply(method, value, []) };
  }
  return undefined;
}

function call(method: string, result: () => unknown): Member {
  const read = (): unknown => {
    try {
      return result();
    } catch {
      // Such as a hash that was already digested. Node's words for that may change.
      return new Verbatim("<throws>");
    }
  };
  return { step: { via: "call", key: method }, label: `${method}(): `, read };
}

function lastWord(name: string): string {
  return name.slice(name.indexOf(".") + 1);
}
