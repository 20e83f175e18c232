// The requests that the code makes, through fetch, XMLHttpRequest or Node's client. They are seen above any mocking
// library, since one of those answers without calling what it has replaced.

import http from "node:http";
import https from "node:https";
import { syncBuiltinESMExports } from "node:module";
import type { Value } from "../../../../compare/trace.js";
import { type Around, attempt, patch } from "../patch.js";
import { tests } from "../realms.js";
import { current, state } from "../recording.js";
import { headersOf } from "../values/http-messages.js";
import { readBody, readValue } from "../values/read-value.js";
import { Chunks, routeOf } from "./bodies.js";

interface Sent {
  method: unknown;
  url: unknown;
  headers: unknown;
  body: unknown;
  options: Record<string, unknown>;
}

interface Xhr {
  addEventListener(event: string, listener: () => void): void;
  withCredentials: boolean;
  timeout: number;
  responseType: string;
}

const FETCH_OPTIONS = ["credentials", "mode", "cache", "redirect", "referrer", "integrity", "keepalive"];
const CLIENT_OPTIONS = ["timeout", "auth", "rejectUnauthorized"];

const inFlight = new Set<object>();
const classes = new WeakSet<object>();
let flightsOf = state.running[0];
/** One layer calls the next, and only the first counts. */
let depth = 0;

/** Those that an earlier test has left unanswered do not count. */
export function requestsInFlight(): number {
  return flightsOf === current() ? inFlight.size : 0;
}

export function watchRequests(): void {
  patch(tests.realm, "fetch", outermost(watchFetch));
  const before = [http.request, https.request];
  for (const client of [http, https]) {
    patch(client, "request", outermost(watchClient(false)));
    patch(client, "get", outermost(watchClient(true)));
  }
  if (before[0] !== http.request || before[1] !== https.request) syncBuiltinESMExports();

  const Original: unknown = Object(tests.realm).XMLHttpRequest;
  if (typeof Original !== "function" || classes.has(Original) || "mock" in Original) return;
  const StandIn: object = new Proxy(Original, {
    construct: (target, args, newTarget) =>
      watchXhr(Reflect.construct(target, args, newTarget === StandIn ? target : newTarget)),
  });
  classes.add(StandIn);
  Reflect.set(tests.realm, "XMLHttpRequest", StandIn);
}

function outermost(around: Around): Around {
  return (real, args, self) => {
    depth++;
    try {
      return depth > 1 ? real() : around(real, args, self);
    } finally {
      depth--;
    }
  };
}

function depart(): () => void {
  if (flightsOf !== current()) inFlight.clear();
  flightsOf = current();
  const flight = {};
  inFlight.add(flight);
  return () => inFlight.delete(flight);
}

const watchFetch: Around = (real, [input, init]) => {
  const [request, given] = [Object(input), Object(init)];
  const pick = (key: string): unknown => given[key] ?? request[key];
  attempt(() => {
    const options = {
      ...Object.fromEntries(FETCH_OPTIONS.map((key) => [key, given[key]])),
      signal: given.signal ? "<signal>" : undefined,
    };
    // A request's own body is a stream, which only the request can copy.
    const body = given.body ?? (request.body ? request : undefined);
    observe({ method: pick("method"), url: request.url ?? input, headers: pick("headers"), body, options });
  });
  const response = real();
  // The caller gets a promise of its own, so that a rejection which it ignores is still unhandled.
  return typeof Object(response).finally === "function" ? (response as Promise<unknown>).finally(depart()) : response;
};

function watchClient(isEnded: boolean): Around {
  return (real, args) => {
    const request = real() as http.ClientRequest;
    const given = Object(args.findLast((arg) => typeof arg === "object"));
    const chunks = new Chunks();
    const send = (): void => {
      const headers = request.getHeaders();
      const url = `${request.protocol}//${headers.host ?? request.host}${request.path}`;
      const options = Object.fromEntries(CLIENT_OPTIONS.map((key) => [key, given[key]]));
      observe({ method: request.method, url, headers, body: chunks.bytes, options });
    };
    attempt(() => {
      request.once("close", depart());
      if (isEnded) return send();
      patch(request, "write", (write, [chunk, encoding]) => chunks.add(chunk, encoding) && write());
      patch(request, "end", (end, [chunk, encoding]) => {
        if (!request.writableEnded) attempt(() => chunks.add(chunk, encoding) && send());
        return end();
      });
    });
    return request;
  };
}

/** A mocking library's own proxy would hand a method that is set here on to the object beneath it, and skip its own. */
function watchXhr(xhr: Xhr): Xhr {
  const sent = { method: "", url: "", headers: [] as unknown[][] };
  const before: Record<string, (...args: unknown[]) => unknown> = {
    open: (method, url) => Object.assign(sent, { method, url, headers: [] }),
    setRequestHeader: (...header) => sent.headers.push(header),
    send(body) {
      const { withCredentials, timeout, responseType } = xhr;
      const options = Object.entries({ withCredentials, timeout, responseType }).filter(([, value]) => value);
      observe({ ...sent, body, options: Object.fromEntries(options) });
      xhr.addEventListener("loadend", depart());
    },
  };
  return new Proxy(xhr, {
    set: (target, key, value) => Reflect.set(target, key, value),
    get(target, key) {
      const member: unknown = Reflect.get(target, key);
      if (typeof member !== "function" || key === "constructor" || String(key).startsWith("on")) return member;
      const call = outermost((real, args) => {
        attempt(() => Object.hasOwn(before, key) && before[String(key)]?.(...args));
        return real();
      });
      return (...args: unknown[]) => call(() => Reflect.apply(member, target, args), args, target);
    },
  });
}

function observe({ method, url, headers, body, options }: Sent): void {
  const name = routeOf(method, url);
  const read = (): Value => {
    const all = headersOf(headers);
    const boundary = /boundary=(\S+)/.exec(String(Object(headers)["content-type"]))?.[1];
    const content =
      boundary && Buffer.isBuffer(body) ? body.toString("latin1").replaceAll(boundary, "<boundary>") : body;
    return {
      fields: [
        [".url", readValue(String(url))],
        [".body", readBody(content ?? "")],
        [".headers", readValue(all)],
        [".options", readValue(Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined)))],
      ],
    };
  };
  // How often the code reads something, and in which order, is for it to choose.
  const isRead = /^(GET|HEAD|OPTIONS) /.test(name);
  current()?.observe("request", name, read, isRead ? { skipsRepeats: true } : { order: "the writes" });
}
