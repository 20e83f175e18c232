// The routes that a file declares. Declaring one shows nothing of it: only a request that reaches its handler does.

import type { CallExpression } from "@babel/types";
import type { Visit } from "../../../coverage/outline/syntax.js";
import type { SourceFile, Token } from "../source/source-file.js";

interface Route {
  token: Token;
  method: string;
  /** Middleware may have none. */
  path: string | undefined;
  /** It is the same on both sides. */
  key: string;
}

const METHODS = /^(get|post|put|patch|delete|head|options|all|use)$/;
const ANY_METHOD = /^(all|use)$/;
const FIXED_SEGMENT = /^[\w.-]*$/;

/** The call that declares a route with a path, if the token is a part of it outside its handlers. */
export function routeAround({ visit }: Token): CallExpression | undefined {
  for (let at = visit; at && at.owner === visit?.owner; at = at.above)
    if (declaredAt(at)?.path !== undefined) return at.node as CallExpression;
  return undefined;
}

/** Those of the new side that have changed places with one that the same request can match. The first to match answers. */
export function reorderedRoutes(old: SourceFile, now: SourceFile): Token[] {
  const before = new Map(routesIn(old).map(({ key }, at) => [key, at]));
  const kept = routesIn(now).filter(({ key }) => before.has(key));
  const wasEarlier = (a: Route, b: Route): boolean => Number(before.get(a.key)) < Number(before.get(b.key));
  const hasSwapped = (route: Route, at: number): boolean =>
    kept.some(
      (other, otherAt) =>
        (otherAt < at ? wasEarlier(route, other) : wasEarlier(other, route)) && mayOverlap(route, other),
    );
  return kept.filter((route, at) => route.path !== undefined && hasSwapped(route, at)).map(({ token }) => token);
}

/** In the order in which they are declared, which in a chain is that of their ends. */
function routesIn(file: SourceFile): Route[] {
  const routes = file.tokens.flatMap((token) => {
    const declared = token.visit && file.tokenOf.get(token.visit.node) === token && declaredAt(token.visit);
    if (!declared) return [];
    const { start, end } = Object(Object(token.visit?.node).arguments[0]);
    return { ...declared, token, key: `${declared.method} ${declared.path ?? file.text.slice(start, end)}` };
  });
  routes.sort((a, b) => Number(a.token.visit?.node.end) - Number(b.token.visit?.node.end));
  // Several routers in one file may each have the same route.
  const counts = new Map<string, number>();
  return routes.map((route) => {
    const count = (counts.get(route.key) ?? 0) + 1;
    counts.set(route.key, count);
    return { ...route, key: `${route.key} ${count}` };
  });
}

function declaredAt({ node }: Visit): Pick<Route, "method" | "path"> | undefined {
  if (node.type !== "CallExpression") return undefined;
  const method: string = Object(node.callee).property?.name ?? "";
  const [first, second] = node.arguments;
  const path = second && first?.type === "StringLiteral" && /^[/*]/.test(first.value) ? first.value : undefined;
  return METHODS.test(method) && (path !== undefined || (method === "use" && first)) ? { method, path } : undefined;
}

/** A parameter may stand for any segment, and a wildcard or middleware for all that follow. */
function mayOverlap(a: Route, b: Route): boolean {
  if (a.method !== b.method && !ANY_METHOD.test(a.method) && !ANY_METHOD.test(b.method)) return false;
  const [ones, others] = [segmentsOf(a), segmentsOf(b)];
  const isOpen = ({ method, path = "" }: Route): boolean => method === "use" || /[*?+({]/.test(path);
  if (ones.length !== others.length && !isOpen(a) && !isOpen(b)) return false;
  const differ = (one: string, other = ":"): boolean => one !== other && FIXED_SEGMENT.test(one + other);
  return !ones.some((one, at) => differ(one, others[at]));
}

function segmentsOf({ path = "" }: Route): string[] {
  return path.toLowerCase().split("/").filter(Boolean);
}
