// The titles of `probe.each`. They are ids, so they may never change. Vitest's own would not do: it cuts values short,
// and writes them otherwise from one version or config to the next.

import { types } from "node:util";
import { hashOf, hexOf } from "../src/util/hash.js";

const PLACEHOLDER = /%[sdifjoOc#$%]|\$([$\p{ID_Continue}]+(?:\.[$\p{ID_Continue}]+)*)/gu;
const LONGEST_VALUE = 100;

/** A title for each case. Where the template gives several cases one title, each gains a hash of its whole case. */
export function caseTitles(template: string, cases: readonly unknown[]): string[] {
  const titles = cases.map((item, index) => fill(template, Array.isArray(item) ? item : [item], index));
  const uses = new Map<string, number>();
  for (const title of titles) uses.set(title, (uses.get(title) ?? 0) + 1);
  return titles.map((title, index) => (uses.get(title) === 1 ? title : withHash(title, literal(cases[index]))));
}

function fill(template: string, values: readonly unknown[], index: number): string {
  const [first] = values;
  const hasKeys = typeof first === "object" && first !== null && !Array.isArray(first);
  let next = 0;
  return template.replace(PLACEHOLDER, (placeholder, path: string | undefined) => {
    if (placeholder === "%%") return "%";
    if (placeholder === "%#") return String(index);
    if (placeholder === "%$") return String(index + 1);
    if (path === undefined) return shortened(formatted(placeholder, values[next++]));
    const isPosition = /^\d+$/.test(path);
    if (!isPosition && !hasKeys) return placeholder;
    const keyed = hasKeys ? path.split(".").reduce<unknown>((owner, key) => Object(owner)[key], first) : undefined;
    return shortened(literal(keyed === undefined && isPosition ? values[Number(path)] : keyed));
  });
}

function formatted(placeholder: string, value: unknown): string {
  if (placeholder === "%c") return "";
  if (placeholder === "%j") return isJson(value) ? JSON.stringify(value) : literal(value);
  if (placeholder === "%s" && typeof value === "string") return value;
  if (typeof value === "string" || typeof value === "number") {
    if (placeholder === "%d") return literal(Number(value));
    if (placeholder === "%i") return literal(Number.parseInt(String(value), 10));
    if (placeholder === "%f") return literal(typeof value === "number" ? value : Number.parseFloat(value));
  }
  return literal(value);
}

/** Whether JSON would lose nothing of it. */
function isJson(value: unknown, parents: readonly unknown[] = []): boolean {
  if (typeof value !== "object") return ["string", "boolean"].includes(typeof value) || Number.isFinite(value);
  if (value === null) return true;
  if (parents.includes(value) || !["Object", "Array"].includes(classOf(value))) return false;
  return Object.values(value).every((part) => isJson(part, [...parents, value]));
}

/** On one line. Nothing in it depends on the machine: not a stack, a time zone or the text of a function. */
function literal(value: unknown, parents: readonly unknown[] = []): string {
  if (typeof value === "string") return `'${JSON.stringify(value).slice(1, -1).replaceAll('\\"', '"')}'`;
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return `[Function${value.name && ` ${value.name}`}]`;
  if (typeof value !== "object" || value === null) return Object.is(value, -0) ? "-0" : String(value);
  if (parents.includes(value)) return "[Circular]";
  if (types.isDate(value)) return value.toJSON() ?? "Invalid Date";

  const show = (part: unknown): string => literal(part, [...parents, value]);
  const name = classOf(value);
  if (Array.isArray(value)) return enclosed("[", value.map(show), "]");
  if (ArrayBuffer.isView(value)) return enclosed(`${name}[`, Object.values(value).map(show), "]");
  if (types.isSet(value)) return enclosed(`${name}{`, [...value].map(show), "}");
  if (types.isMap(value)) {
    const pairs = [...value].map((pair) => pair.map(show).join(" => "));
    return enclosed(`${name}{`, pairs, "}");
  }
  if (typeof value.toString === "function" && !String(value).startsWith("[object ")) return String(value);
  const fields = Object.entries(value).map(([key, part]) => `${key}: ${show(part)}`);
  return enclosed(name === "Object" ? "{" : `${name}{`, fields, "}");
}

function classOf(value: object): string {
  return Object.getPrototypeOf(value)?.constructor?.name ?? "Object";
}

function enclosed(open: string, parts: readonly string[], close: string): string {
  return parts.length === 0 ? open + close : `${open} ${parts.join(", ")} ${close}`;
}

function shortened(text: string): string {
  const characters = [...text];
  return characters.length > LONGEST_VALUE ? withHash(`${characters.slice(0, LONGEST_VALUE).join("")}…`, text) : text;
}

function withHash(title: string, whole: string): string {
  return `${title} #${hexOf(hashOf(whole)).slice(0, 8)}`;
}
