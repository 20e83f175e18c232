// The requests and responses of HTTP clients and servers. Each library has its own class, with much the same fields.

import { sortedEntries } from "../../../../text/order.js";
import { contentTypeWithoutBoundary } from "../../../../values/readers/bodies.js";
import type { Field, Inspected } from "./inspected.js";

/** Node sets the date by the system's clock, and the others follow from the body or the connection. */
const DERIVED = /^(date|content-length|transfer-encoding|connection|keep-alive)$/;
/** Express makes one of a body's length and hash, or of a file's length and time. */
const GENERATED_ETAG = /^(W\/)?"[\da-f]+-([\w+/]{27}|[\da-f]{11})"$/;
const RECENT_MS = 2 * 3600 * 1000;

/** In the order of their names, in lower case. */
export function headersOf(given: unknown): Record<string, unknown> {
  const isIterable = typeof Object(given).entries === "function" && !Array.isArray(given);
  const pairs: [string, unknown][] = isIterable
    ? [...Object(given).entries()]
    : Array.isArray(given)
      ? given
      : Object.entries(given ?? {});
  const kept = pairs
    .map(([name, value]): [string, unknown] => [
      String(name).toLowerCase(),
      Array.isArray(value) ? value : String(value),
    ])
    .filter(([name]) => !DERIVED.test(name))
    .map(([name, value]) => [name, withoutNoise(name, value)] as const);
  return Object.fromEntries(sortedEntries(kept));
}

/** A file that a test has written bears the system's time, which nothing pins. */
function withoutNoise(name: string, value: unknown): unknown {
  if (name === "content-type") return contentTypeWithoutBoundary(String(value));
  if (name === "etag" && GENERATED_ETAG.test(String(value))) return "<generated>";
  const isRecent = name === "last-modified" && Math.abs(Date.parse(String(value)) - performance.timeOrigin) < RECENT_MS;
  return isRecent ? "<during the run>" : value;
}

/** Undefined for anything else, and for plain data, all of which counts. */
export function inspectMessage(value: object): Inspected | undefined {
  if (Array.isArray(value) || !("headers" in value)) return undefined;
  const message = value as Record<string, unknown>;
  const isFetched = typeof message.arrayBuffer === "function";
  const isLive = ["req", "request", "raw", "socket"].some((key) => key in value && isInstance(message, key));
  const status = message.statusCode ?? message.status;
  if (!(isLive || (isFetched && isFromNetwork(message))) || !(typeof status === "number" || "method" in value))
    return undefined;
  const head: Field[] =
    typeof status === "number"
      ? [[".status", status]]
      : [
          [".method", message.method],
          [".url", message.url],
        ];
  const fields: Field[] = [...head, [".headers", headersOf(message.headers)]];
  const body = isFetched ? undefined : [message.text, message.data, message.body].find(isBody);
  return { kind: "", fields, body, methods: [], isUnordered: true, isForeign: true };
}

/** Its body is observed where it is served, and where the test reads it. A copy would hold the connection open. */
function isFromNetwork({ url, status, headers }: Record<string, unknown>): boolean {
  return status !== undefined && (Boolean(url) || /event-stream/.test(String(Object(headers).get?.("content-type"))));
}

function isInstance(owner: Record<string, unknown>, key: string): boolean {
  const part = key === "raw" ? Object(owner.raw).req : owner[key];
  return typeof Object(part).on === "function" || typeof Object(part).addEventListener === "function";
}

function isBody(part: unknown): boolean {
  return part !== undefined && typeof part !== "function";
}
