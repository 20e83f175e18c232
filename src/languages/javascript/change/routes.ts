// The routes and the middleware that a file declares.

import type { CallExpression } from "@babel/types";
import { type Both, onBoth, type SideName } from "../../../compare/side.js";
import type { Visit } from "../../../coverage/outline/syntax.js";
import type { SourceFile, Token } from "../source/source-file.js";
import type { ChangedItem } from "./changed-tokens.js";

export interface Route {
  call: CallExpression;
  method: string;
  /** Middleware may have none. */
  path: string | undefined;
}

export const HTTP_METHODS = ["get", "post", "put", "patch", "delete", "head", "options"];
const ANY_METHOD = ["all", "use"];
const FIXED_SEGMENT = /^[\w.-]*$/;

/** The one of which the token is a part, outside the body of any handler. */
export function routeAround({ visit }: Token): Route | undefined {
  for (let at = visit; at && at.owner === visit?.owner; at = at.above) {
    const route = routeAt(at);
    if (route) return route;
  }
  return undefined;
}

/** In the order in which they are declared, which in a chain is that of their ends. */
export function routesIn({ tokenOf }: SourceFile): Route[] {
  const routes = [...tokenOf.values()].flatMap(({ visit }) => (visit && routeAt(visit)) ?? []);
  return routes.sort((a, b) => Number(a.call.end) - Number(b.call.end));
}

/**
 * The changed items, and with them each route of which only the other side has a changed part, or that has been reordered.
 * A request that a guard stops on one side reaches the handler only on the other.
 */
export function withAffectedRoutes(changed: Both<ChangedItem[]>, files: Both<SourceFile>): Both<ChangedItem[]> {
  const named = onBoth((side) => routesByName(files[side]));
  const itemAt = (side: SideName, { call }: Route, line?: number): ChangedItem[] => {
    const token = files[side].tokenOf.get(call);
    return token ? [{ token, text: token.text, isWhole: false, line: line ?? token.line }] : [];
  };
  const touched = onBoth((side) => new Set(changed[side].map(({ token }) => routeAround(token)?.call)));
  const added = { old: [] as ChangedItem[], new: reorderedRoutes(named).flatMap((route) => itemAt("new", route)) };
  for (const [name, now] of named.new) {
    const old = named.old.get(name);
    if (!old || touched.old.has(old.call) === touched.new.has(now.call)) continue;
    if (touched.old.has(old.call)) added.new.push(...itemAt("new", now));
    else added.old.push(...itemAt("old", old, now.call.loc?.start.line));
  }
  return onBoth((side) => [...changed[side], ...added[side]]);
}

/** Those of the new side that have changed places with one that the same request can match. The first to match answers. */
function reorderedRoutes(named: Both<Map<string, Route>>): Route[] {
  const before = new Map([...named.old.keys()].map((name, at) => [name, at]));
  const kept = [...named.new].flatMap(([name, route]) => {
    const was = before.get(name);
    return was === undefined ? [] : { route, was };
  });
  const swapped = kept.filter(({ route, was }, at) =>
    kept.some((other, otherAt) => otherAt < at !== other.was < was && mayOverlap(route, other.route)),
  );
  return swapped.flatMap(({ route }) => (route.path === undefined ? [] : route));
}

/** Each under a name that is the same on both sides. Several routers in one file may each have the same route. */
function routesByName(file: SourceFile): Map<string, Route> {
  const named = new Map<string, Route>();
  const counts = new Map<string, number>();
  for (const route of routesIn(file)) {
    const { start, end } = Object(route.call.arguments[0]);
    const name = `${route.method} ${route.path ?? file.text.slice(start, end)}`;
    counts.set(name, (counts.get(name) ?? 0) + 1);
    named.set(`${name} ${counts.get(name)}`, route);
  }
  return named;
}

function routeAt({ node: call }: Visit): Route | undefined {
  if (call.type !== "CallExpression") return undefined;
  const method: string = Object(call.callee).property?.name ?? "";
  if (!HTTP_METHODS.includes(method) && !ANY_METHOD.includes(method)) return undefined;
  const [first, second] = call.arguments;
  const path = second && first?.type === "StringLiteral" && /^[/*]/.test(first.value) ? first.value : undefined;
  return path !== undefined || (method === "use" && first) ? { call, method, path } : undefined;
}

/** A parameter may stand for any segment, and a wildcard or middleware for all that follow. */
function mayOverlap(a: Route, b: Route): boolean {
  if (a.method !== b.method && !ANY_METHOD.includes(a.method) && !ANY_METHOD.includes(b.method)) return false;
  const [ones, others] = [segmentsOf(a), segmentsOf(b)];
  const isOpen = ({ method, path = "" }: Route): boolean => method === "use" || /[*?+({]/.test(path);
  if (ones.length !== others.length && !isOpen(a) && !isOpen(b)) return false;
  const differ = (one: string, other = ":"): boolean => one !== other && FIXED_SEGMENT.test(one + other);
  return !ones.some((one, at) => differ(one, others[at]));
}

function segmentsOf({ path = "" }: Route): string[] {
  return path.toLowerCase().split("/").filter(Boolean);
}
