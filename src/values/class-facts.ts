import { isPlatformClass, notifiedFields, passesThisOn, privateStateOf, readsOnlyProperties } from "./hidden-state.js";
import type { PrototypeChain } from "./prototype-chain.js";

/** What the prototypes of a class say about how to read its instances. */
export interface ClassFacts {
  /** The names of its public getters. */
  getters: string[];
  /** The names among `toJSON`, `toString` and `Symbol.iterator` that it defines itself. */
  views: Set<string | symbol>;
  /** Fields that hold a reactive value's subscribers. */
  subscribers: Set<string>;
  isPlatform: boolean;
  /** Its source shows state that is no property. */
  hasPrivateState: boolean;
  /** One of its views may draw on more than properties. */
  hasIndirectView: boolean;
  passesThisOn(): boolean;
}

export const VIEWS: readonly (string | symbol)[] = ["toJSON", "toString", Symbol.iterator];

export function factsOf({ prototypes, inherited }: PrototypeChain): ClassFacts {
  const members = new Map<string | symbol, PropertyDescriptor>();
  for (const prototype of prototypes) {
    for (const key of Reflect.ownKeys(prototype)) {
      if (!members.has(key)) members.set(key, Object.getOwnPropertyDescriptor(prototype, key) ?? {});
    }
  }
  const views = VIEWS.filter((key) => typeof members.get(key)?.value === "function");
  const subscribers = new Set([...members.values()].flatMap(notifiedFields));
  const getters = [...members].flatMap(([key, { get }]) =>
    get && typeof key === "string" && !key.startsWith("_") && !inherited.has(key) ? [key] : [],
  );
  return {
    // The order of a class's members is not behavior.
    getters: getters.sort(),
    views: new Set(views),
    subscribers,
    isPlatform: prototypes.some(isPlatformClass),
    hasPrivateState: subscribers.size > 0 || prototypes.some(privateStateOf),
    hasIndirectView: views.some((key) => !readsOnlyProperties(members.get(key)?.value)),
    passesThisOn: () => [...members.values()].some(({ value }) => passesThisOn(value)),
  };
}
