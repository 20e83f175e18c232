// Which declaration each variable means.

import type { Node } from "@babel/types";
import { isFunction, type Visit } from "../../../coverage/outline/syntax.js";

export function namesBoundBy(pattern: Node | null | undefined): string[] {
  switch (pattern?.type) {
    case "Identifier":
      return [pattern.name];
    case "ObjectPattern":
      return pattern.properties.flatMap((each) => namesBoundBy(each.type === "RestElement" ? each : each.value));
    case "ArrayPattern":
      return pattern.elements.flatMap(namesBoundBy);
    case "AssignmentPattern":
      return namesBoundBy(pattern.left);
    case "RestElement":
      return namesBoundBy(pattern.argument);
    case "TSParameterProperty":
      return namesBoundBy(pattern.parameter);
    default:
      return [];
  }
}

/** One variable. Two are the same only if they are the same object. */
export interface Variable {
  name: string;
  isTopLevel: boolean;
}

export class Scopes {
  /** By the node that is their scope. The top level has none. */
  readonly #variables = new Map<Node | undefined, Map<string, Variable>>();

  constructor(visits: readonly Visit[]) {
    for (const { node, parent, owner, above } of visits) {
      if (isFunction(node)) this.#declare(node, node.params.flatMap(namesBoundBy));
      if (isFunction(node) && node.type !== "ArrowFunctionExpression") this.#declare(node, ["this", "arguments"]);
      if (node.type === "ClassBody") this.#declare(node, ["this"]);
      if (node.type === "CatchClause") this.#declare(node, namesBoundBy(node.param));
      if (/^Import\w*Specifier$/.test(node.type)) this.#declare(undefined, [Object(node).local.name]);
      if (node.type === "VariableDeclarator" && parent.type === "VariableDeclaration")
        this.#declare(parent.kind === "var" ? owner : blockAround(above), namesBoundBy(node.id));
      else if ("id" in node && node.type !== "PrivateName" && node.type !== "TSEnumMember") {
        const scope = node.type.endsWith("Declaration") ? blockAround({ parent, above }) : node;
        this.#declare(scope, namesBoundBy(node.id));
      }
    }
  }

  /** Undefined for a global. */
  variableAt(visit: Visit | undefined, name: string): Variable | undefined {
    for (let at = visit?.above; at; at = at.above) {
      const variable = this.#variables.get(at.node)?.get(name);
      if (variable) return variable;
    }
    return this.#variables.get(undefined)?.get(name);
  }

  #declare(scope: Node | undefined, names: readonly string[]): void {
    const variables = this.#variables.get(scope) ?? new Map<string, Variable>();
    for (const name of names) variables.set(name, { name, isTopLevel: scope === undefined });
    this.#variables.set(scope, variables);
  }
}

function blockAround(declaration: Pick<Visit, "parent" | "above"> | undefined): Node | undefined {
  if (!declaration || declaration.parent.type === "Program") return undefined;
  const isTransparent = /^(Export|SwitchCase)/.test(declaration.parent.type);
  return isTransparent ? blockAround(declaration.above) : declaration.parent;
}
