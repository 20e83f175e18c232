// What a changed route or middleware takes to be compared. Declaring one shows nothing of it, and only a request does.

import type { Node } from "@babel/types";
import { type Place, type Witness, witnessOf } from "../../../compare/change/place.js";
import { type Both, onBoth, otherOf, type SideName } from "../../../compare/side.js";
import { isFunction } from "../../../coverage/outline/syntax.js";
import { apiIn } from "../source/counters.js";
import { EVERYTHING, type Import, loadedBy } from "../source/outline.js";
import { LOADED, type SourceFile, type Token } from "../source/source-file.js";
import { type Route, routeAround, routesIn } from "./routes.js";
import type { SideSources } from "./side-sources.js";

type Need = Pick<Place, "why" | "witnesses"> & { key: string };

const WHY = {
  requested: "no request reached the handler of this route",
  library: "a library's middleware or plugin has changed here, and vise cannot see which of its branches ran",
};

export class RoutePlaces {
  /** What each side's changed files hand over of libraries. */
  readonly #libraryUses: Both<Set<string | undefined>>;
  readonly #needs = new Map<Node, Need[]>();

  constructor(
    readonly sides: Both<SideSources>,
    changed: Both<readonly SourceFile[]>,
  ) {
    this.#libraryUses = onBoth(
      (side) =>
        new Set(changed[side].flatMap((file) => routesIn(file).map((each) => this.#libraryUse(side, file, each)))),
    );
  }

  /** Empty for a token that is no part of a route's declaration. */
  needsOf(side: SideName, file: SourceFile, token: Token): Need[] {
    const route = routeAround(token);
    if (!route) return [];
    const needs = this.#needs.get(route.call) ?? this.#read(side, file, route);
    this.#needs.set(route.call, needs);
    return needs;
  }

  #read(side: SideName, file: SourceFile, route: Route): Need[] {
    const key = `${side} ${route.call.end}`;
    const witness = this.#witnessOfHandler(side, file, route);
    // A request that passes through a body parser, say, shows nothing of it unless it has a body.
    const use = this.#libraryUse(side, file, route);
    const isUnmatched = use !== undefined && !this.#libraryUses[otherOf(side)].has(use);
    return [
      ...(isUnmatched ? [{ key: `library ${key}`, why: WHY.library, witnesses: [] }] : []),
      ...(witness ? [{ key: `handler ${key}`, why: WHY.requested, witnesses: [witness] }] : []),
    ];
  }

  /** The handler is the last argument. One that is written elsewhere is watched as it is handed over. */
  #witnessOfHandler(side: SideName, file: SourceFile, { call, path }: Route): Witness | undefined {
    const handler = call.arguments.at(-1) as Node;
    if (isFunction(handler)) return this.sides[side].witness(file, file.tokenOf.get(handler)?.counter ?? LOADED);
    if (!/^(Identifier|(Member|Call|Array)Expression)$/.test(handler.type)) return undefined;
    const witness = witnessOf.handler(side, file.path, call.end ?? 0);
    const api = apiIn(file.isTypeScript);
    const watcher = `(${api}?${api}.handler:(given${file.isTypeScript ? ":unknown" : ""})=>given)`;
    const typed = file.isTypeScript ? `(${watcher} as <T>(given:T,...more:unknown[])=>T)` : watcher;
    const more = `,${JSON.stringify(witness)},${path !== undefined})`;
    this.sides[side].add(file, (insertions) => insertions.wrap(handler, `${typed}(`, more));
    return witness;
  }

  /** For a call of `use` that is given something of an installed package's, what it says, whatever its layout and names. */
  #libraryUse(side: SideName, file: SourceFile, { method, call }: Route): string | undefined {
    const isInstalled = (specifier: string | undefined): boolean =>
      specifier !== undefined &&
      !specifier.startsWith(".") &&
      this.sides[side].graph.resolve(specifier, file.path).length === 0;
    const importOf = (token: Token | undefined): Import | undefined =>
      token?.variable && file.imports.find(({ variable }) => variable === token.variable);
    const isOfLibrary = (given: Node): boolean => {
      const root = rootOf(given.type === "CallExpression" ? given.callee : given);
      return isInstalled(loadedBy(root) ?? importOf(file.tokenOf.get(root))?.specifier);
    };
    if (method !== "use" || !call.arguments.some(isOfLibrary)) return undefined;
    const textOf = (token: Token): string => {
      const { specifier, imported } = importOf(token) ?? {};
      return isInstalled(specifier) ? `${specifier} ${imported === EVERYTHING ? "default" : imported}` : token.text;
    };
    const tokens = call.arguments.flatMap((given) => file.tokenOf.get(given) ?? []);
    return tokens.flatMap((token) => [token, ...file.partsOf(token)].map(textOf)).join(" ");
  }
}

function rootOf(node: Node): Node {
  return node.type === "MemberExpression" ? rootOf(node.object) : node;
}
