// One file of one side, read once for all that a comparison asks of it.

import type { Node } from "@babel/types";
import { isComponent } from "../../../coverage/file-kinds.js";
import { LineIndex } from "../../../coverage/line-index.js";
import { isFunction, type Visit, variableOf, visitsOf } from "../../../coverage/outline/syntax.js";
import { append } from "../../../util/lists.js";
import { Insertions } from "../insertions.js";
import { apiIn, counting, type PutCounter } from "./counters.js";
import { nameOf } from "./declarations.js";
import { markupOf } from "./markup.js";
import { type Import, importsAt, type Unit, unitAt } from "./outline.js";
import { Scopes, type Variable } from "./scopes.js";
import { type Script, scriptsOf } from "./scripts.js";
import { hasList, saying } from "./tokens.js";

/** The counter that tells that the file has loaded. */
export const LOADED = 0;

/** One node of the syntax or the end of one, or a piece of markup. */
export interface Token {
  text: string;
  line: number;
  /** The counter that tells whether it ran, counted from the file's first. Undefined where none can. */
  counter: number | undefined;
  visit?: Visit;
  unit?: Unit | undefined;
  /** The variable that it declares or uses, unless that is a global. */
  variable?: Variable | undefined;
  /** For a node, how many of the tokens after it are its parts. */
  parts: number;
  /** The innermost function around it that has a name. */
  within: string;
  isStyle?: boolean;
}

/** Comments that a compiler or the system obeys. */
const PRAGMA = /^#!.*|@jsx\w*\s+[\w@/.-]+/g;

export class SourceFile {
  readonly tokens: Token[] = [];
  readonly units: Unit[] = [];
  readonly imports: (Import & { variable: Variable | undefined; token: Token })[] = [];
  /** The token of each node. */
  readonly tokenOf = new Map<Node, Token>();
  /** The variables of the top level, by their names. */
  readonly topLevel = new Map<string, Variable>();
  readonly #uses = new Map<Variable, Token[]>();
  readonly #counters: ((insertions: Insertions, number: number, reports: readonly string[]) => void)[] = [];

  /** Undefined where it does not parse. */
  static of(path: string, text: string): SourceFile | undefined {
    const scripts = scriptsOf(path, text);
    return scripts && new SourceFile(path, text, scripts);
  }

  private constructor(
    readonly path: string,
    readonly text: string,
    readonly scripts: readonly Script[],
  ) {
    this.#counters.push((insertions, number) => {
      for (const script of scripts) insertions.insert(script.end, `\n;${hitIn(script, number)};\n`);
    });
    const lines = LineIndex.of(text);
    for (const { 0: pragma, index } of text.matchAll(PRAGMA))
      this.tokens.push({ text: pragma, line: lines.lineAt(index), counter: undefined, parts: 0, within: "" });
    for (const script of scripts) this.#readScript(script);
    if (isComponent(path)) this.#readMarkup(lines);
  }

  get counters(): number {
    return this.#counters.length;
  }

  get isTypeScript(): boolean {
    return this.scripts.some(({ isTypeScript }) => isTypeScript);
  }

  /** Its declaration is among them. */
  usesOf(variable: Variable | undefined): readonly Token[] {
    return (variable && this.#uses.get(variable)) ?? [];
  }

  partsOf(token: Token): Token[] {
    const at = this.tokens.indexOf(token);
    return this.tokens.slice(at + 1, at + 1 + token.parts);
  }

  /** The source with its counters, which are numbered from `first`. `reports` are expressions that run with a counter. */
  counted(
    first: number,
    additions: readonly ((insertions: Insertions) => void)[],
    reports: ReadonlyMap<number, readonly string[]>,
  ): string {
    const insertions = new Insertions();
    for (const [at, put] of this.#counters.entries()) put(insertions, first + at, reports.get(at) ?? []);
    for (const addition of additions) addition(insertions);
    return insertions.applyTo(this.text);
  }

  #readScript(script: Script): void {
    const visits = visitsOf(script.program);
    const scopes = new Scopes(visits);
    /** The nodes that hold the one that is being read, each with the index of its token. */
    const open: { visit: Visit; token: Token; at: number }[] = [];
    const closeUntil = (above: Visit | undefined): void => {
      for (let last = open.at(-1); last && last.visit !== above; last = open.at(-1)) {
        const { visit, token, at } = last;
        const line = visit.node.loc?.end.line ?? 1;
        if (hasList(visit))
          this.tokens.push({ ...token, text: `end of ${visit.node.type}`, line, variable: undefined });
        token.parts = this.tokens.length - at - 1;
        open.pop();
      }
    };
    for (const visit of visits) {
      closeUntil(visit.above);
      const token = this.#tokenAt(visit, open.at(-1)?.token, script, scopes);
      open.push({ visit, token, at: this.tokens.length });
      this.tokenOf.set(visit.node, token);
      if (token.text) this.tokens.push(token);
      for (const each of importsAt(visit))
        this.imports.push({ ...each, token, variable: each.local ? scopes.variableAt(visit, each.local) : undefined });
    }
    closeUntil(undefined);
    for (const name of this.units.flatMap(({ locals }) => locals)) {
      const variable = scopes.variableAt(undefined, name);
      if (variable) this.topLevel.set(name, variable);
    }
  }

  #tokenAt(visit: Visit, outer: Token | undefined, script: Script, scopes: Scopes): Token {
    const { node } = visit;
    const [put, unit, name] = [counting(visit), unitAt(visit), variableOf(visit)];
    const variable = name === undefined ? undefined : scopes.variableAt(visit, name);
    const token: Token = {
      ...{ visit, variable, parts: 0, line: node.loc?.start.line ?? 1, unit: unit ?? outer?.unit },
      text: saying(visit, variable !== undefined) ?? "",
      counter: put ? this.#add(put, (number) => hitIn(script, number)) : (outer?.counter ?? LOADED),
      within: (isFunction(node) && nameOf(visit)) || (outer?.within ?? ""),
    };
    if (unit) this.units.push(unit);
    if (variable) append(this.#uses, variable, token);
    return token;
  }

  #readMarkup(lines: LineIndex): void {
    const counters = new Map<PutCounter, number>();
    for (const { text, offset, put, isStyle } of markupOf(this.path, this.text, this.scripts)) {
      // A template can name only a few globals.
      if (put && !counters.has(put)) counters.set(put, this.#add(put, hitInTemplate));
      const counter = put && counters.get(put);
      const token = { text, line: lines.lineAt(offset), counter, isStyle, parts: 0, within: "the template" };
      this.tokens.push(token);
      const words = isStyle ? [] : (text.match(/[\w$]+(-\w+)*/g) ?? []);
      // `<my-list>` means `MyList`.
      const names = words.flatMap((word) => [word, word.replace(/(?:^|-)(.)/g, (_, first) => first.toUpperCase())]);
      for (const variable of new Set(names.flatMap((name) => this.topLevel.get(name) ?? [])))
        append(this.#uses, variable, token);
    }
  }

  #add(put: PutCounter, hit: (number: number) => string): number {
    this.#counters.push((insertions, number, reports) => put(insertions, [hit(number), ...reports].join()));
    return this.#counters.length - 1;
  }
}

function hitIn({ isTypeScript }: Script, number: number): string {
  return `${apiIn(isTypeScript)}&&${apiIn(isTypeScript)}.ran(${number})`;
}

function hitInTemplate(number: number): string {
  return `isNaN.vise&&isNaN.vise.ran(${number})`;
}
