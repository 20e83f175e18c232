import { type ParserPlugin, parse } from "@babel/parser";
import type { Function as FunctionNode, Node, Program, Statement, TryStatement } from "@babel/types";
import { isTypeScript } from "../file-kinds.js";

/** A node that is still there when the program runs. */
export interface Visit {
  node: Node;
  parent: Node;
  /** The nearest function around it, or the instance field that it initializes. */
  owner: Node | undefined;
  /** The top-level statement that it is part of. */
  statement: Node;
  /** The visit of its parent. */
  above: Visit | undefined;
  /** The nearest function, field or branch for which V8 has a counter. It may be the node itself. */
  scope: Node | undefined;
  /** The nearest `try` of the same function whose first block holds it. */
  attempt: TryStatement | undefined;
}

const FUNCTION = /^(Function(Declaration|Expression)|ArrowFunctionExpression|(Object|Class|ClassPrivate)Method)$/;
const FIELD = /^Class(Private|Accessor)?Property$/;
const TYPE_NODE = /^(TS(Interface|TypeAlias|NamespaceExport)Declaration|TSDeclare\w+|TSIndexSignature|EmptyStatement)$/;
/** What these keys hold never runs. */
const SKIPPED_KEYS = new Set([
  ...["typeAnnotation", "returnType", "implements", "typeParameters", "typeArguments"],
  ...["superTypeParameters", "superTypeArguments", "interpreter", "closingElement", "closingFragment", "loc"],
]);

export function parseProgram(path: string, text: string): Program {
  const plugins: ParserPlugin[] = ["decorators-legacy", "decoratorAutoAccessors", "deprecatedImportAssert"];
  if (isTypeScript(path)) plugins.push("typescript");
  // In a .ts file, <T>value is a cast.
  if (!/\.[cm]?ts$/.test(path)) plugins.push("jsx");
  const leniency = { allowReturnOutsideFunction: true, allowAwaitOutsideFunction: true, allowUndeclaredExports: true };
  return parse(text, { sourceType: "unambiguous", attachComment: false, plugins, ...leniency }).program;
}

export function programIfValid(path: string, text: string): Program | undefined {
  try {
    return parseProgram(path, text);
  } catch {
    return undefined;
  }
}

/** In the order of the source, each node before its children. */
export function visitsOf(program: Program): Visit[] {
  const visits: Visit[] = [];
  const pending = childrenOf(program).map((node) => visitOf(node, program, undefined));
  pending.reverse();
  for (let visit = pending.pop(); visit; visit = pending.pop()) {
    visits.push(visit);
    for (const node of childrenOf(visit.node).reverse()) pending.push(visitOf(node, visit.node, visit));
  }
  return visits;
}

/** The node itself, and all that it holds. */
export function visitsIn(node: Node): Visit[] {
  return visitsOf({ type: "Program", body: [node] } as Program);
}

function visitOf(node: Node, parent: Node, above: Visit | undefined): Visit {
  const isOwned = isFunction(parent) || isInstanceField(parent);
  const outerAttempt = isOwned ? undefined : above?.attempt;
  return {
    node,
    parent,
    above,
    owner: isOwned ? parent : above?.owner,
    statement: above?.statement ?? node,
    scope: hasCounter(node, parent) ? node : above?.scope,
    attempt: parent.type === "TryStatement" && parent.block === node ? parent : outerAttempt,
  };
}

function hasCounter(node: Node, parent: Node): boolean {
  if (isFunction(node) || isInstanceField(node) || node.type === "SwitchCase") return true;
  if (parent.type === "IfStatement" || parent.type === "ConditionalExpression") return parent.test !== node;
  if (parent.type === "LogicalExpression") return parent.right === node;
  if (parent.type === "TryStatement") return parent.block !== node;
  return /^(For\w*|While|DoWhile)Statement$/.test(parent.type) && Reflect.get(parent, "body") === node;
}

/** Whether it names a variable, and not a property. Declaring one counts too. */
export function variableOf({ node, parent }: Visit): string | undefined {
  if (node.type !== "Identifier" && node.type !== "JSXIdentifier") return undefined;
  const isLabel = ("key" in parent && parent.key === node) || ("property" in parent && parent.property === node);
  return isLabel && !("computed" in parent && parent.computed) ? undefined : node.name;
}

export function isFunction(node: Node): node is FunctionNode {
  return FUNCTION.test(node.type);
}

export function isInstanceField(node: Node): boolean {
  return FIELD.test(node.type) && "static" in node && !node.static;
}

export function isTypeOnly(node: Node): boolean {
  if (TYPE_NODE.test(node.type) || ("declare" in node && node.declare)) return true;
  if (("importKind" in node && node.importKind === "type") || ("exportKind" in node && node.exportKind === "type"))
    return true;
  if (FIELD.test(node.type)) return "value" in node && !node.value;
  switch (node.type) {
    case "ExportNamedDeclaration":
      return node.declaration ? isTypeOnly(node.declaration) : node.specifiers.every(isTypeOnly);
    case "ExportDefaultDeclaration":
      return isTypeOnly(node.declaration);
    case "TSModuleDeclaration":
      return !node.body || isTypeOnly(node.body);
    case "TSModuleBlock":
      return node.body.every((statement: Statement) => isTypeOnly(statement));
    default:
      return node.type === "Identifier" && node.name === "this";
  }
}

function childrenOf(node: Node): Node[] {
  // What an import binds is no use of that name.
  if (/^Import\w*Specifier$/.test(node.type)) return [];
  // Every node of every file comes here, and a chain of array methods takes longer than the parsing does.
  const children: Node[] = [];
  for (const key of Object.keys(node)) {
    const value: unknown = Reflect.get(node, key);
    if (typeof value !== "object" || SKIPPED_KEYS.has(key)) continue;
    for (const child of Array.isArray(value) ? value : [value])
      if (typeof child?.type === "string" && !isTypeOnly(child)) children.push(child);
  }
  return children.sort((a, b) => (a.start ?? 0) - (b.start ?? 0));
}
