// A test file's syntax: what stands where, what each variable is given, and which statements declare tests.

import type { Node } from "@babel/types";
import { parseProgram, type Visit, variableOf, visitsOf } from "../../../coverage/outline/syntax.js";
import { namesBoundBy, Scopes, type Variable } from "../../../languages/javascript/source/scopes.js";
import { append } from "../../../util/lists.js";

/** Both count from 1, as in a stack trace. */
export interface Position {
  line: number;
  column: number;
}

/** What declares a test or a suite, or runs only after all of them. */
const DECLARERS = new Set(["probe", "test", "it", "describe", "suite", "bench", "afterAll"]);

export class TestSource {
  readonly statements: readonly Node[];
  readonly visits: readonly Visit[];
  readonly #visitOf = new Map<Node, Visit>();
  readonly #scopes: Scopes;
  readonly #definitions = new Map<Variable, Node[]>();
  readonly #importedNames = new Map<Variable, string>();

  readonly #mentions = new Map<Node, Visit[]>();
  readonly #declaring = new Map<Node, boolean>();

  constructor(path: string, text: string) {
    const program = parseProgram(path, text);
    this.visits = visitsOf(program);
    this.#scopes = new Scopes(this.visits);
    for (const visit of this.visits) this.#visitOf.set(visit.node, visit);
    this.statements = program.body.filter((statement) => this.#visitOf.has(statement));
    for (const visit of this.visits) this.#note(visit);
  }

  /** Undefined for a node that is only a type. */
  visitOf(node: Node): Visit | undefined {
    return this.#visitOf.get(node);
  }

  /** The innermost node there. */
  at({ line, column }: Position): Visit | undefined {
    const isBefore = (place: Position | undefined): boolean =>
      place !== undefined && (place.line < line || (place.line === line && place.column < column));
    // The visits are in the order of the source.
    let [low, high] = [0, this.visits.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (isBefore(this.visits[middle]?.node.loc?.start)) low = middle + 1;
      else high = middle;
    }
    let visit = this.visits[low - 1];
    while (visit && isBefore(visit.node.loc?.end)) visit = visit.above;
    return visit;
  }

  /** Undefined for a global, and for a node that names no variable. */
  variableOf(visit: Visit | undefined): Variable | undefined {
    const name = visit && variableOf(visit);
    if (!visit || name === undefined) return undefined;
    const { node, parent } = visit;
    const isTag = node.type === "JSXIdentifier" && parent.type !== "JSXMemberExpression" && /^[a-z]/.test(name);
    return isTag || parent.type === "JSXAttribute" ? undefined : this.#scopes.variableAt(visit, name);
  }

  /** The declarations and assignments of a variable. An import and a parameter have no declaration. */
  definitionsOf(variable: Variable): readonly Node[] {
    return this.#definitions.get(variable) ?? [];
  }

  /** The name by which Vitest or vise would export what this node names. */
  originOf(visit: Visit): string | undefined {
    const variable = this.variableOf(visit);
    if (!variable) return variableOf(visit);
    return this.#importedNames.get(variable) ?? (variable.isTopLevel ? variable.name : undefined);
  }

  /** Every use of a name inside a statement or a definition. */
  mentionsIn(node: Node): readonly Visit[] {
    return this.#mentions.get(node) ?? [];
  }

  /** Whether a statement or a definition declares tests, by itself or through a helper. */
  declaresTests(node: Node): boolean {
    const known = this.#declaring.get(node);
    if (known !== undefined) return known;
    // A helper may call itself.
    this.#declaring.set(node, false);
    const declares = this.mentionsIn(node).some((mention) => this.isDeclarer(mention));
    this.#declaring.set(node, declares);
    return declares;
  }

  isDeclarer(mention: Visit): boolean {
    if (DECLARERS.has(this.originOf(mention) ?? "")) return true;
    const variable = this.variableOf(mention);
    return variable !== undefined && this.definitionsOf(variable).some((node) => this.declaresTests(node));
  }

  #note(visit: Visit): void {
    const { node, above } = visit;
    const define = (pattern: Node | null | undefined): void => {
      for (const name of namesBoundBy(pattern)) {
        const variable = this.#scopes.variableAt(visit, name);
        if (variable) append(this.#definitions, variable, node);
      }
    };
    if (node.type === "VariableDeclarator") define(node.id);
    else if (node.type === "AssignmentExpression") define(node.left);
    else if (node.type.endsWith("Declaration") && "id" in node) define(node.id);
    else if (node.type === "ImportSpecifier") {
      const variable = this.#scopes.variableAt(visit, node.local.name);
      if (variable) this.#importedNames.set(variable, Object(node.imported).name);
    } else if (variableOf(visit) !== undefined) {
      for (let at = above; at; at = at.above) {
        if (/(Statement|Declaration|Declarator|AssignmentExpression)$/.test(at.node.type))
          append(this.#mentions, at.node, visit);
      }
    }
  }
}
