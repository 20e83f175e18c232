import { Buffer } from "node:buffer";
import { types } from "node:util";
import { CURRENT_RULES, type RulesVersion } from "../model/rules.js";
import type { Mask } from "../scrub/rules.js";
import { bytesOf, namedKeys } from "./binary.js";
import { format1Reader } from "./format-1.js";
import { format2Reader } from "./format-2.js";
import { plainText } from "./plain-data.js";
import { isNative } from "./prototype-chain.js";
import { MAX_BYTES, tooLarge, Unserializable } from "./refusal.js";
import { readerOf, type Serializer } from "./serializers.js";
import { ValueWriter } from "./value-writer.js";

export { Unserializable };

export interface SerializeOptions {
  /** Key order does not count, in objects and Maps. */
  sortKeys?: boolean;
  /** Where this says true, the value is written as `<masked>` and not looked into. */
  mask?: Mask;
  rules?: RulesVersion;
  /** The project's own, in the order in which they are asked. Rules 1 ignore them. */
  serializers?: readonly Serializer[];
}

export interface Serialized {
  format: string;
  bytes: Buffer;
  /** What could not be frozen whole. Each phrase completes "vise froze …". */
  blindSpots?: string[];
}

type Written = Pick<Serialized, "blindSpots"> & { text: string };

const LONE_SURROGATE = /\p{Surrogate}/u;

/**
 * Strings and bytes as they are, anything else as readable text. It is a promise only for a value that holds a body.
 * Throws `Unserializable` for a value with nothing to see.
 */
export function serialize(value: unknown, options: SerializeOptions = {}): Serialized | Promise<Serialized> {
  const { rules = CURRENT_RULES, serializers = [] } = options;
  const raw = asRaw(value);
  const isCustom = raw && rules > 1 && serializers.some((serializer) => mayTake(serializer, value));
  return raw && !isCustom ? raw : asText("value", "", value, options);
}

export function serializeThrown(thrown: unknown, options: SerializeOptions = {}): Serialized | Promise<Serialized> {
  return asText("thrown", "throws ", thrown, options);
}

/**
 * The text of a value that a call gave or was given, after `prefix`. Whoever wrote the call cannot choose what is in it,
 * so what cannot be seen is written as being there, and no iterator is used up.
 */
export function serializeAfter(prefix: string, value: unknown, options: SerializeOptions): Written | Promise<Written> {
  return write(prefix, value, options, true);
}

function asText(
  kind: string,
  prefix: string,
  value: unknown,
  options: SerializeOptions,
): Serialized | Promise<Serialized> {
  const format = `${kind}/${options.rules ?? CURRENT_RULES}`;
  const result = ({ text, ...rest }: Written): Serialized => ({ format, bytes: Buffer.from(text), ...rest });
  const written = write(prefix, value, options, false);
  return written instanceof Promise ? written.then(result) : result(written);
}

function write(prefix: string, value: unknown, options: SerializeOptions, isPart: boolean): Written | Promise<Written> {
  const { sortKeys = false, mask, rules = CURRENT_RULES, serializers = [] } = options;
  const plain = sortKeys || mask || serializers.length > 0 ? undefined : plainText(value);
  if (plain !== undefined) return { text: `${prefix}${plain}\n` };
  const reader = rules === 1 ? format1Reader() : format2Reader(readerOf(serializers));
  const writer = new ValueWriter(reader, { sortKeys, rules }, mask, isPart);
  const result = (bytes: Buffer): Written => ({
    text: bytes.toString(),
    ...(writer.blindSpots.size > 0 && { blindSpots: [...writer.blindSpots] }),
  });
  const bytes = writer.run(prefix, value);
  return bytes instanceof Promise ? bytes.then(result) : result(bytes);
}

function asRaw(value: unknown): Serialized | undefined {
  if (typeof value === "string") {
    checkSize(Buffer.byteLength(value));
    return LONE_SURROGATE.test(value) ? undefined : { format: "string", bytes: Buffer.from(value) };
  }
  if (!types.isUint8Array(value)) return undefined;
  checkSize(value.byteLength);
  const format = rawFormat(value);
  return format ? { format, bytes: Buffer.from(bytesOf(value)) } : undefined;
}

/** A test that throws is asked again by the writer, which says so. */
function mayTake(serializer: Serializer, value: unknown): boolean {
  try {
    return serializer.test(value);
  } catch {
    return true;
  }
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
