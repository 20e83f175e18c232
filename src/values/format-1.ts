// `value/1`, for entries that were recorded under rules 1. It refuses whatever it cannot see whole.

import { types } from "node:util";
import { privateStateOf, refuseOpaqueObject, refuseOpaquePrototype } from "./hidden-state.js";
import { contentsOf } from "./internal-slots.js";
import { isObject } from "./literals.js";
import { properties } from "./properties.js";
import { Chains, classNameOf, type PrototypeChain, typeName } from "./prototype-chain.js";
import { opaque } from "./refusal.js";
import { type Contents, type Entry, integrity, type Reader, type Reading, shapeOf } from "./shape.js";

export function format1Reader(): Reader<unknown> {
  const chains = new Chains();
  const accepted = new Set<PrototypeChain>();
  return (value, place) => {
    if (!isObject(value)) return undefined;
    if (types.isProxy(value)) throw opaque("a Proxy", "return its target, or a plain copy");
    refuseOpaqueObject(value);
    const chain = chains.of(value);
    if (!accepted.has(chain)) chain.prototypes.forEach(refuseHiddenState);
    accepted.add(chain);
    const contents = contentsOf(value, chain, place);
    const entries = entriesOf(value, chain, contents, place);
    return shapeOf(typeName(chain, 1), { ...contents, entries }, integrity(value));
  };
}

function refuseHiddenState(prototype: object): void {
  refuseOpaquePrototype(prototype);
  const state = classNameOf(prototype) === undefined ? undefined : privateStateOf(prototype);
  if (state) throw opaque(state);
}

function* entriesOf(value: object, chain: PrototypeChain, contents: Contents, reading: Reading): Iterable<Entry> {
  yield* contents.entries ?? [];
  yield* properties(value, contents.extraKeys?.() ?? Reflect.ownKeys(value), chain, reading);
}
