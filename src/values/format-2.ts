// `value/2` and `value/3`, which sees more. They freeze what can be seen, and say what could not.

import { types } from "node:util";
import { ObjectReader } from "./objects.js";
import { ownProperties } from "./properties.js";
import { storeState } from "./public-face.js";
import { PLATFORM_READERS } from "./readers/platform.js";
import { Opaque, opaque, ValueRefusal } from "./refusal.js";
import { type Place, type Reader, type Shape, shapeOf } from "./shape.js";

/** `serializers` are the project's own. They see every value first, primitives too. */
export function format2Reader(serializers: Reader<unknown> | undefined): Reader<unknown> {
  const objects = new ObjectReader();
  const readObject = (value: object, place: Place): Shape | string => {
    if (types.isProxy(value) && typeof value === "object") refuseCatchAll(value);
    for (const reader of PLATFORM_READERS) {
      const read = reader(value, place);
      if (read !== undefined) return read;
    }
    return typeof value === "function" ? functionShape(value, place) : objects.read(value, place);
  };
  return (value, place) => {
    if (isRevoked(value)) throw new ValueRefusal("is a revoked Proxy; return a copy made before it was revoked");
    const custom = serializers?.(value, place);
    if (custom !== undefined || Object(value) !== value) return custom;
    try {
      return readObject(value as object, place);
    } catch (error) {
      // Whoever wrote the probe can await or leave out a part of plain data, but not the field of an instance.
      if (!(error instanceof Opaque && place.isInsideInstance)) throw error;
      place.noteBlindSpot(`${error.what} only as being there`);
      return `<${error.what}>`;
    }
  };
}

export function isRevoked(value: unknown): boolean {
  try {
    Array.isArray(value);
    return false;
  } catch {
    return true;
  }
}

function refuseCatchAll(proxy: object): void {
  if (Reflect.ownKeys(proxy).length > 0 || Object.getPrototypeOf(proxy) !== Object.prototype) return;
  if (Reflect.get(proxy, "any key") !== undefined)
    throw opaque("a Proxy that lists none of its keys", "read those that you want to freeze");
}

function functionShape(code: object, place: Place): Shape {
  const keys = Object.keys(code);
  if (place.isRoot && keys.length === 0) throw opaque("a function", "call it");
  place.noteBlindSpot("a function only as being there");
  const entries = [...storeState(code), ...ownProperties(code, keys, place)];
  return { ...shapeOf("<function>", { entries }), empty: "<function>", isInstance: true };
}
