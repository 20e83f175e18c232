import { Buffer } from "node:buffer";
import { types } from "node:util";
import { bytesOf, namedKeys } from "./binary.js";
import { isNative } from "./hidden-state.js";
import { MAX_BYTES, tooLarge, Unserializable } from "./refusal.js";
import { type SerializeOptions, ValueWriter } from "./value-writer.js";

export { type SerializeOptions, Unserializable };

export interface Serialized {
  format: string;
  bytes: Buffer;
}

const LONE_SURROGATE = /\p{Surrogate}/u;

/** Strings and bytes as they are, anything else as readable text. Throws `Unserializable` rather than lose state. */
export function serialize(value: unknown, options: SerializeOptions = {}): Serialized {
  if (typeof value === "string") {
    checkSize(Buffer.byteLength(value));
    if (!LONE_SURROGATE.test(value)) return { format: "string", bytes: Buffer.from(value) };
  }
  if (types.isUint8Array(value)) {
    checkSize(value.byteLength);
    const format = rawFormat(value);
    if (format) return { format, bytes: Buffer.from(bytesOf(value)) };
  }
  return { format: "value/1", bytes: new ValueWriter(options).run("", value) };
}

export function serializeThrown(thrown: unknown, options: SerializeOptions = {}): Serialized {
  return { format: "thrown/1", bytes: new ValueWriter(options).run("throws ", thrown) };
}

function checkSize(bytes: number): void {
  if (bytes > MAX_BYTES) throw new Unserializable("value", tooLarge().message);
}

/** The format for bytes that are only bytes: a subclass or an added property would be lost in it. */
function rawFormat(bytes: Uint8Array): string | undefined {
  if (namedKeys(bytes).length > 0) return undefined;
  if (Object.getPrototypeOf(bytes) === Buffer.prototype) return "Buffer";
  return isNative(bytes.constructor) && bytes.constructor.name === "Uint8Array" ? "Uint8Array" : undefined;
}
