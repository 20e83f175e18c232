import { Buffer } from "node:buffer";
import { inspect, types } from "node:util";
import { literal } from "./literals.js";
import { MAX_BYTES, tooLarge } from "./refusal.js";
import type { Contents } from "./shape.js";

const BYTES_PER_ROW = 16;
const FEW_ITEMS = 256;
const SHORTEST_LINE = "  0,\n".length;
const TYPED_ARRAY: object = Object.getPrototypeOf(Uint8Array.prototype);

export function bytesOf(view: ArrayBufferView): Buffer {
  return view.byteLength === 0 ? Buffer.alloc(0) : Buffer.from(view.buffer, view.byteOffset, view.byteLength);
}

export function typedArrayContents(array: NodeJS.TypedArray): Contents {
  const entries = types.isUint8Array(array) ? hexRows(bytesOf(array)) : numberRows(array);
  return { isList: true, entries, extraKeys: () => namedKeys(array) };
}

export function dataViewContents(view: DataView): Contents {
  return { isList: true, entries: hexRows(bytesOf(view)) };
}

export function arrayBufferContents(buffer: ArrayBufferLike): Contents {
  const grows = Reflect.get(buffer, "resizable") || Reflect.get(buffer, "growable");
  return {
    argument: grows ? `maxByteLength: ${Reflect.get(buffer, "maxByteLength")}` : undefined,
    isList: true,
    entries: buffer.byteLength === 0 ? [] : hexRows(Buffer.from(buffer)),
  };
}

/** The own keys of a typed array that are not indexes. */
export function namedKeys(array: NodeJS.TypedArray): (string | symbol)[] {
  const length: number = Reflect.get(TYPED_ARRAY, "length", array);
  return length > FEW_ITEMS && looksBare(array, length) ? [] : Reflect.ownKeys(array).slice(length);
}

// Listing keys makes a string of every index. Only `inspect` can skip them, so compare with a new view of the memory.
function looksBare(array: NodeJS.TypedArray, length: number): boolean {
  const BaseClass = Reflect.get(globalThis, Reflect.get(TYPED_ARRAY, Symbol.toStringTag, array));
  const bare = Object.setPrototypeOf(
    new BaseClass(array.buffer, array.byteOffset, length),
    Object.getPrototypeOf(array),
  );
  const options = { showHidden: true, maxArrayLength: 0, depth: 0, customInspect: false };
  return inspect(array, options) === inspect(bare, options);
}

function* hexRows(bytes: Buffer): Iterable<string> {
  if (bytes.length * 2 > MAX_BYTES) throw tooLarge();
  for (let start = 0; start < bytes.length; start += BYTES_PER_ROW) {
    yield bytes.toString("hex", start, start + BYTES_PER_ROW);
  }
}

function* numberRows(array: NodeJS.TypedArray): Iterable<string> {
  const length: number = Reflect.get(TYPED_ARRAY, "length", array);
  if (length * SHORTEST_LINE > MAX_BYTES) throw tooLarge();
  for (let index = 0; index < length; index++) yield literal(array[index]);
}
