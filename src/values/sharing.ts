// Which objects count for who they are: a caller who changes one of them sees the change wherever else it stands.

import { types } from "node:util";
import type { Member } from "./shape.js";

/** A refactor is free to share or to copy what nobody changes in place. */
export function countsAsShared(value: object): boolean {
  const isUsedAsValue = typeof value === "function" || types.isDate(value) || types.isRegExp(value);
  return !isUsedAsValue && !types.isBoxedPrimitive(value) && !Object.isFrozen(value);
}

/** What a getter or a method gives may be a copy or not, and private fields are the object's own business. */
export function holdsPublicData({ step, label }: Member, isInsideInstance: boolean): boolean {
  if (step.via === "call" || label.startsWith("(getter)") || label.startsWith("(inherited)")) return false;
  const isPrivate = typeof step.key === "symbol" || String(step.key).startsWith("_") || label.startsWith("(hidden)");
  return !(isInsideInstance && isPrivate);
}
