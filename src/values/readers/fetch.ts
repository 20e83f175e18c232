// The classes of fetch, with their bodies.

import { performance } from "node:perf_hooks";
import { pairs } from "../collections.js";
import { property, sortedBy } from "../properties.js";
import { type Member, type Place, Verbatim } from "../shape.js";
import { blobBody, contentTypeWithoutBoundary, messageBody } from "./bodies.js";
import type { InterfaceContents, WebInterface } from "./interfaces.js";

/** These are written only where they differ from what a new message has. */
const RESPONSE_DEFAULTS = { statusText: "", url: "", redirected: false, type: "default" };
const REQUEST_DEFAULTS = {
  mode: "cors",
  credentials: "same-origin",
  cache: "default",
  redirect: "follow",
  referrer: "about:client",
  referrerPolicy: "",
  integrity: "",
  keepalive: false,
};
const CLOCK_SLACK_MS = 60_000;

const response: WebInterface<Response> = {
  name: "Response",
  members: ["clone", "arrayBuffer", "text", "json"],
  read: (value, place) =>
    messageContents(value, [...fields(value, "status"), ...changed(value, RESPONSE_DEFAULTS)], place),
};

const request: WebInterface<Request> = {
  name: "Request",
  members: response.members,
  read(value, place) {
    const abort = value.signal?.aborted ? [property("signal", () => new Verbatim("<aborted>"))] : [];
    return messageContents(
      value,
      [...fields(value, "method", "url"), ...changed(value, REQUEST_DEFAULTS), ...abort],
      place,
    );
  },
};

const headers: WebInterface<Headers> = {
  name: "Headers",
  members: ["append", "get", "has", "entries", "forEach"],
  read(value) {
    // Not every implementation lowers and sorts the names, or keeps cookies apart, as the standard does.
    const all = [...value.entries()].map(([name, text]) => [name.toLowerCase(), text] as [string, string]);
    const cookies = value.getSetCookie?.().map((cookie): [string, string] => ["set-cookie", cookie]);
    const lines = cookies ? [...all.filter(([name]) => name !== "set-cookie"), ...cookies] : all;
    for (const line of lines) if (line[0] === "content-type") line[1] = contentTypeWithoutBoundary(line[1]);
    return { entries: pairs(sortedBy(lines, ([name]) => name)) };
  },
};

const blob: WebInterface<Blob> = {
  name: "Blob",
  members: ["size", "slice"],
  read: (value, place) => ({
    entries: [...fields(value, "type"), property("body", () => blobBody(value, place))],
    fields: ["type"],
  }),
};

const file: WebInterface<File> = {
  name: "File",
  members: blob.members,
  read: (value, place) => ({
    entries: [
      ...fields(value, "name", "type"),
      property("lastModified", () => (isInThisRun(value.lastModified) ? new Verbatim("<now>") : value.lastModified)),
      property("body", () => blobBody(value, place)),
    ],
    fields: ["name", "type", "lastModified"],
  }),
};

const formData: WebInterface<FormData> = {
  name: "FormData",
  members: ["append", "getAll", "entries"],
  read: (value) => ({ entries: pairs([...value.entries()]) }),
};

export const FETCH_INTERFACES: readonly WebInterface[] = [response, request, headers, blob, file, formData];

function messageContents(message: Request | Response, head: Member[], place: Place): InterfaceContents {
  return {
    entries: [...head, ...fields(message, "headers"), property("body", () => messageBody(message, place))],
    fields: [
      "status",
      "ok",
      "method",
      "signal",
      "headers",
      "body",
      "bodyUsed",
      ...Object.keys("status" in message ? RESPONSE_DEFAULTS : REQUEST_DEFAULTS),
    ],
  };
}

function fields(owner: object, ...keys: string[]): Member[] {
  return keys.map((key) => property(key, () => Reflect.get(owner, key)));
}

/** An implementation may lack a field altogether. */
function changed(owner: object, defaults: Record<string, unknown>): Member[] {
  const keys = Object.keys(defaults).filter((key) => (Reflect.get(owner, key) ?? defaults[key]) !== defaults[key]);
  return fields(owner, ...keys);
}

/** A file that was given no time takes the real clock's, which no fake clock can stop. */
function isInThisRun(time: number): boolean {
  const sinceStart = time - performance.timeOrigin;
  return sinceStart > -CLOCK_SLACK_MS && sinceStart < process.uptime() * 1000 + CLOCK_SLACK_MS;
}
