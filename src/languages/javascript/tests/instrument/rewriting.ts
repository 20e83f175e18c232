// One test file while it is instrumented.

import type { Function as FunctionNode, Node, Program } from "@babel/types";
import { isFunction, type Visit, visitsOf } from "../../../../coverage/outline/syntax.js";
import { Insertions } from "../../insertions.js";
import type { Site } from "../../protocol.js";
import { SiteList } from "./sites.js";
import { type CallKind, isCall, isPoll, Vocabulary } from "./vocabulary.js";

export interface TestSource {
  path: string;
  text: string;
  /** Names its table of sites. */
  key: string;
  /** False for a helper or a setup file. */
  isTest: boolean;
  /** The project's file that an import means, if it is one. */
  fileOf(specifier: string): string | undefined;
  /** What to write in place of a specifier, where its file has moved. */
  respell(specifier: string): string | undefined;
}

export class Rewriting {
  readonly insertions = new Insertions();
  readonly visits: Visit[];
  readonly words: Vocabulary;
  readonly sites: SiteList;
  /** The functions that the runner calls. Each is added when the call that declares it is met. */
  readonly bodies = new Map<Node | undefined, CallKind>();
  /** The function at each site that is one. */
  readonly functions = new Map<number, FunctionNode>();

  constructor(
    readonly source: TestSource,
    readonly program: Program,
  ) {
    this.visits = visitsOf(program);
    this.words = new Vocabulary(program, this.visits, (specifier) => source.fileOf(specifier) !== undefined);
    this.sites = new SiteList(source.key, source.text);
  }

  /** Adds a site inside whichever test holds it, and gives its id as a string literal. */
  site(visit: Visit, given: Partial<Site> = {}): string {
    let [test, isPolled]: [Node | undefined, boolean] = [undefined, false];
    for (let at = visit.above; at && !test; at = at.above) {
      if (this.bodies.has(at.node)) test = at.node;
      isPolled ||= isFunction(at.node) && isCall(at.parent) && isPoll(at.parent);
    }
    return this.sites.add(visit, { ...(isPolled && { isPolled }), ...given }, test);
  }
}
