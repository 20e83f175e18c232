// What the servers of a test run answer.

import { Server, ServerResponse } from "node:http";
import zlib from "node:zlib";
import { attempt, patch } from "../patch.js";
import { tick } from "../pins/clock.js";
import { context, current, state } from "../recording.js";
import { headersOf } from "../values/http-messages.js";
import { readBody, readValue } from "../values/read-value.js";
import { Chunks, routeOf } from "./bodies.js";

const DECODERS: Readonly<Record<string, (bytes: Buffer) => Buffer>> = {
  gzip: zlib.gunzipSync,
  deflate: zlib.inflateSync,
  br: zlib.brotliDecompressSync,
};

const bodies = new WeakMap<object, Chunks>();
const observed = new WeakSet<object>();

export function watchResponses(): void {
  const take = (response: object, [chunk, encoding]: unknown[]): void => {
    bodies.set(response, (bodies.get(response) ?? new Chunks()).add(chunk, encoding));
  };
  // A server outlives whatever started it, and works for the scenario that is running when a request comes.
  patch(Server.prototype, "emit", (real, [event]) => {
    const [own, latest] = [context.getStore(), state.running.at(-1)];
    const isOrphan = event === "request" && latest && !(own && state.running.includes(own));
    return isOrphan ? context.run(latest, real) : real();
  });
  patch(ServerResponse.prototype, "write", (real, args, self) => {
    take(self as object, args);
    return real();
  });
  patch(ServerResponse.prototype, "end", (real, args, self) => {
    take(self as object, args);
    const result = real();
    attempt(() => observe(self as ServerResponse));
    return result;
  });
}

function observe(response: ServerResponse): void {
  if (observed.has(response)) return;
  observed.add(response);
  const { method, url, originalUrl = url } = Object(response.req);
  const headers = headersOf(sentHeaders(response));
  const bytes = bodies.get(response)?.bytes ?? Buffer.alloc(0);
  const body = attempt(() => DECODERS[String(headers["content-encoding"])]?.(bytes)) ?? bytes;
  // The events of a request's body come in the context of its socket.
  (current() ?? state.running.at(-1))?.observe("response", routeOf(method, originalUrl), () => ({
    fields: [
      [".status", response.statusCode],
      [".body", readBody(body)],
      [".headers", readValue(headers)],
    ],
  }));
  tick();
}

/** `getHeaders` lacks those that were given only to `writeHead`. */
function sentHeaders(response: ServerResponse): Record<string, unknown> {
  const lines = String(Object(response)._header ?? "")
    .split("\r\n")
    .slice(1)
    .flatMap((line) => {
      const [, name, value] = /^([^:]+): (.*)$/.exec(line) ?? [];
      return name ? [[name.toLowerCase(), value]] : [];
    });
  return { ...Object.fromEntries(lines), ...response.getHeaders() };
}
