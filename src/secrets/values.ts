// Which values of a variable or of a file are secret.

import { existsSync } from "node:fs";

export interface NamedValue {
  name: string;
  value: string;
}

/** Shorter values, such as "3000" and "true", are in any output by chance. */
export const SHORTEST_SECRET = 6;

const SECRET_WORD =
  /(secret|token|passw(or)?d|passphrase|credentials?|apikey)_|_(pass|auth|authorization|cookie|salt|dsn)_|[^_]_(key|pwd)_/;
/** `TOKEN_URL` and `KEY_FILE` only say where a secret is, or how it is used. */
const ABOUT_A_SECRET =
  /_(ur[il]|endpoint|host|domain|file|path|dir|sock|name|user|username|type|mode|method|provider|helper|header|prefix|ttl|timeout|expiry|enabled)_$|^_git_config_key_|_(public|publishable)_key_/;
const WORD_OR_NUMBER = /^([A-Z]?[a-z]{1,14}|[A-Z]{1,14})?\d{0,5}$/;
const PASSWORD_IN_URL = /:\/\/[^\s/:@]*:([^\s/]+)@/g;

const QUOTED = String.raw`"(?:\\.|[^"\\])*"|'[^']*'|\x60[^\x60]*\x60`;
/** A line of a dotenv, INI, TOML or YAML file. */
const SETTING = new RegExp(String.raw`^[ \t]*(?:export[ \t]+)?([\w.-]+)[ \t]*[=:][ \t]*(${QUOTED}|.*)`, "gm");
/** A setting within a line, as in JSON, an .npmrc or a connection string. */
const INNER_SETTING = new RegExp(
  String.raw`(?<![\w.-])([\w.-]+)["']?[ \t]*[=:][ \t]*(?=(${QUOTED}|[^\s;&,"'{[]{1,4096}))`,
  "g",
);
const PRIVATE_KEY = /-----BEGIN [A-Z ]*PRIVATE KEY-----([^-]+)/g;

/** The secrets in a variable. Of a private one, such as those of .env, every value counts but an ordinary setting. */
export function secretsOfVariable(name: string, value: string, { isPrivate = false } = {}): NamedValue[] {
  const isSecret = hasSecretName(name) || (isPrivate && !isOrdinarySetting(value));
  const whole = isSecret && !isPath(value) ? linesOf(value) : [];
  return [...whole, ...passwordsIn(value)].map((part) => ({ name, value: part }));
}

export function secretsOfFile(fileName: string, text: string, { isPrivate = false } = {}): NamedValue[] {
  const captured = (pattern: RegExp): string[] => [...text.matchAll(pattern)].map(([, value = ""]) => value);
  const named = (name: string, values: string[]): NamedValue[] => values.map((value) => ({ name, value }));
  const settings = (pattern: RegExp, options = {}): NamedValue[] =>
    [...text.matchAll(pattern)].flatMap(([, name = "", written = ""]) =>
      readingsOf(written).flatMap((value) => secretsOfVariable(name, value, options)),
    );
  const isOneToken = /^[^\s={]+=*$/.test(text.trim()) && (hasSecretName(fileName) || /\.key$/.test(fileName));
  return [
    ...settings(SETTING, { isPrivate }),
    ...settings(INNER_SETTING),
    ...named("password", passwordsIn(text)),
    ...named("password", fileName.endsWith("netrc") ? captured(/\bpassword\s+(\S+)/g) : []),
    ...named("password", fileName.endsWith("pgpass") ? captured(/^(?:[^:\n]*:){4}(.+)/gm) : []),
    ...named("private key", captured(PRIVATE_KEY).flatMap(linesOf)),
    ...named("token", isOneToken ? [text.trim()] : []),
  ];
}

function hasSecretName(name: string): boolean {
  const words = `_${name.replace(/(?<=[a-z])(?=[A-Z])|[\W_]+/g, "_").toLowerCase()}_`.replaceAll("__", "_");
  return SECRET_WORD.test(words) && !ABOUT_A_SECRET.test(words);
}

/** Such as `development`, `us-east-1` or `http://localhost:3000/api`. */
function isOrdinarySetting(value: string): boolean {
  return !/^[\w-]{16,}$/.test(value) && value.split(/[\s/:.,_@=-]/).every((piece) => WORD_OR_NUMBER.test(piece));
}

function isPath(value: string): boolean {
  return /^(\.\.?|~)\//.test(value) || (value.startsWith("/") && existsSync(value));
}

function passwordsIn(text: string): string[] {
  return [...text.matchAll(PASSWORD_IN_URL)].flatMap(([, password = ""]) => [
    password,
    new URLSearchParams(`v=${password}`).get("v") ?? "",
  ]);
}

/** Line by line, a value is found however its line breaks are written. */
function linesOf(value: string): string[] {
  return value
    .split(/\n|\\n/)
    .map((line) => line.trim().replace(/^(Bearer|Basic) /, ""))
    .filter((line) => !line.startsWith("-----"));
}

/** Loaders disagree on escapes, and on where a comment starts. */
function readingsOf(written: string): string[] {
  const inner = /^(["'`])(.*)\1$/s.exec(written)?.[2];
  if (inner !== undefined) return [inner, inner.replace(/\\(["\\/$])/g, "$1")];
  return [written.replace(/\s#.*/, "").trim(), written.replace(/#.*/, "").trim()];
}
