// What a failed request means: wait, give up the attempt, or stop and tell the operator what to do.

import { stripVTControlCharacters } from "node:util";
import { clip } from "../../../text/phrases.js";
import type { Turn } from "../../ports.js";
import { redact } from "../../secrets.js";
import { isPermanent } from "../context.js";
import { NO_CREDIT } from "../final-errors.js";
import { keyVariableOf, type Model } from "./models.js";

// The status does not tell these apart.
const BAD_KEY = /authentication_?error|invalid_api_key|^Unauthenticated/im;
const FULL_CONTEXT = /context[ _](length|size|window|limit)|(prompt|input) is too long|maximum prompt length/i;
const NO_EFFORT = /does not support thinking|think value|reasoning[._ ]?effort|effort parameter/i;
const NO_SUMMARY = /reasoning[. ]summar/i;

interface Progress {
  /** Some request of this conversation has worked. */
  midway: boolean;
  /** One has since the last failure. */
  progressed: boolean;
}

export function turnAfter(error: unknown, model: Model, { midway, progressed }: Progress): Turn {
  // The gateway's errors hold the response as their cause. One from inside a stream has only a type or a code.
  const { statusCode, message, name, type, code, cause } = Object(error);
  const { responseHeaders = Object(cause).responseHeaders, responseBody = Object(cause).responseBody } = Object(error);
  const status = typeof statusCode === "number" && statusCode >= 400 ? statusCode : undefined;
  const said = stripVTControlCharacters(String(message ?? JSON.stringify(error)));
  const quoted = clip(redact(said).replace(/\s+/g, " "), 300);
  const why = status ? `the provider answered ${status} (${quoted})` : `the request failed (${quoted})`;
  const words = [said, name, type, code, responseBody].join("\n");
  const refused = (remedy: string): Turn => ({ kind: "refused", why, remedy });

  if (status === 402 || NO_CREDIT.test(words)) return refused("add credit to the account, or raise its spending limit");
  if (status === 401 || BAD_KEY.test(words)) return refused(`set ${keyVariableOf(model)} to a valid key`);
  if (status === 413 || (status !== 429 && FULL_CONTEXT.test(words))) {
    return midway ? { kind: "botched", why } : refused("choose a --model with a larger context");
  }
  if (!isPermanent(status)) return { kind: "unreachable", why, progressed, retryAfterMs: waitAskedBy(responseHeaders) };
  if (NO_SUMMARY.test(words)) return refused("leave out --reasoning");
  if (NO_EFFORT.test(words)) return refused("add --no-effort");
  return status === 404 ? refused("correct --model or --base-url") : { kind: "refused", why };
}

/** In milliseconds. `Retry-After` holds seconds or a date, and the providers' own header is more exact. */
function waitAskedBy(headers: Record<string, string> | undefined): number | undefined {
  const { "retry-after-ms": exact = "", "retry-after": usual = "" } = headers ?? {};
  const seconds = /^[\d.]+$/.test(usual) ? Number(usual) : Math.max(0, Date.parse(usual) - Date.now()) / 1000;
  return [Number.parseFloat(exact), 1000 * seconds].find((wait) => wait >= 0);
}
