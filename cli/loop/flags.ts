import type { LoopOptions } from "../../src/loop/options.js";
import type { Say } from "../../src/loop/ports.js";
import { KEY_VARIABLES, redact } from "../../src/loop/secrets.js";
import type { Price } from "../../src/loop/usage.js";
import { misuse } from "../../src/model/failure.js";
import { messageOf } from "../../src/util/files.js";
import { type Invocation, percentOf } from "../command.js";

const DECIMAL = /^(\d+\.?\d*|\.\d+)$/;
const A_DAY = 86_400;
const A_WEEK = 7 * A_DAY;
const UNIT_MS: Readonly<Record<string, number>> = { d: 86_400_000, h: 3_600_000, m: 60_000 };

export function loopOptionsOf(call: Invocation, say: Say): LoopOptions {
  const { has, value, values } = call;
  const positive = (flag: string, most: number, form = DECIMAL): number | undefined => {
    const text = value(flag);
    if (text === undefined) return undefined;
    if (form.test(text) && Number(text) > 0 && Number(text) <= most) return Number(text);
    throw wrong(flag, text, `give a ${form === DECIMAL ? "" : "whole "}number above 0, and at most ${most}`);
  };
  return {
    cwd: call.common.cwd ?? ".",
    goal: call.operands[0] ?? "",
    from: value("from"),
    force: has("force"),
    verify: values("verify").map(checkOf),
    minCoverage: values("min-coverage").map(shareOf)[0],
    fuzz: positive("fuzz", A_DAY),
    checkTimeout: positive("gate-timeout", A_WEEK) ?? 120,
    crashPatterns: values("gate-crash-pattern").map(patternOf),
    env: values("env").map(variableOf),
    checkFork: !has("no-baseline"),
    contracts: values("contract"),
    scope: values("scope").map(scopeOf),
    links: values("link"),
    install: !has("no-install"),
    agent: value("agent"),
    agentCommand: value("agent-cmd"),
    model: value("model"),
    effort: value("effort"),
    sendsEffort: !has("no-effort"),
    showsReasoning: has("reasoning"),
    ladder: value("ladder"),
    baseUrl: values("base-url").map(urlOf)[0],
    price: values("price").map(priceOf)[0],
    maxAttempts: positive("max-attempts", 1000, /^\d+$/) ?? 3,
    maxCost: positive("max-cost", 1e6),
    timeout: positive("timeout", A_WEEK),
    say,
  };
}

export function sinceOf(text: string | undefined): Date {
  if (text === undefined) return new Date(0);
  const [, count, unit = ""] = /^(\d{1,6})([dhm])$/.exec(text) ?? [];
  const date = new Date(count ? Date.now() - Number(count) * (UNIT_MS[unit] ?? 0) : text);
  if ((count || /^\d{4}-\d\d-\d\d/.test(text)) && !Number.isNaN(date.getTime())) return date;
  throw wrong("since", text, "give 7d, 24h, 90m or an ISO date");
}

function checkOf(command: string): string {
  if (command.trim() === "") throw wrong("verify", command, "give a command: an empty one always passes");
  if (redact(command) !== command) throw wrong("verify", command, "take the key out of it: no check gets one");
  return command;
}

function shareOf(text: string): number {
  const percent = percentOf(text) ?? Number.NaN;
  if (percent <= 100) return percent;
  throw wrong("min-coverage", text, "give a number from 0 to 100");
}

function patternOf(source: string): RegExp {
  try {
    return new RegExp(source, "m");
  } catch (error) {
    throw wrong("gate-crash-pattern", source, `give a regular expression (${messageOf(error)})`);
  }
}

function variableOf(name: string): string {
  if (KEY_VARIABLES.includes(name)) throw wrong("env", name, "leave it out: no check gets a model's key");
  // Whatever follows an equals sign may be a secret.
  if (!/^[A-Za-z_]\w*$/.test(name)) throw wrong("env", name.replace(/=.*/s, "=…"), "give only the variable's name");
  return name;
}

function scopeOf(pattern: string): string {
  if (/^!?\/|^!$/.test(pattern)) throw wrong("scope", pattern, "give a path or glob from the project's root");
  return pattern;
}

function urlOf(text: string): string {
  if (/^https?:\/\//.test(text) && URL.canParse(text)) return text;
  throw wrong("base-url", text, "give an address that starts with http:// or https://");
}

function priceOf(text: string): Price {
  const parts = text.split(",").map((part) => part.trim());
  if (parts.length === 2 && parts.every((part) => DECIMAL.test(part)))
    return { input: Number(parts[0]), output: Number(parts[1]) };
  throw wrong("price", text, "give USD per million input and output tokens, such as 3,15");
}

function wrong(flag: string, text: string, remedy: string): Error {
  return misuse("loop", `--${flag} cannot be "${redact(text)}"`, remedy);
}
