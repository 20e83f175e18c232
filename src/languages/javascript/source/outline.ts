// What a module's top level declares, imports and exports, as ES modules and as CommonJS write it.

import type { Node } from "@babel/types";
import { isFunction, type Visit } from "../../../coverage/outline/syntax.js";
import { namesBoundBy } from "./scopes.js";
import { isTypeWrapper, keyNameOf } from "./tokens.js";

/** The whole of a module, as an import or an export. */
export const EVERYTHING = "*";

/** A piece of the top level that can be used, added or removed on its own. */
export interface Unit {
  node: Node;
  /** The variables that it declares or assigns to. */
  locals: string[];
  exports: string[];
  /** Of a class's method. */
  member?: string | undefined;
  /** It only gives names to things, so nothing can tell that it is there but code which uses them. */
  isInert: boolean;
}

export interface Import {
  specifier: string;
  imported: string;
  /** Without one, the place of the import is its only use. */
  local: string | undefined;
  visit: Visit;
}

/** The language or a framework calls these without naming them. */
const CALLED_UNNAMED = /^(constructor|toString|toJSON|valueOf|then|next|return)$/;

/** Undefined where the node is only a part of the unit around it. */
export function unitAt(visit: Visit): Unit | undefined {
  const { node, parent, above, owner, statement } = visit;
  if (owner) return undefined;
  const unit = (locals: string[], exports: string[], value?: Node | null): Unit => ({
    ...{ node, locals, exports },
    isInert: !value || isInert(value),
  });
  if (/^Import\w*Specifier$/.test(node.type)) return unit([Object(node).local.name], []);
  if (/^Export(Namespace)?Specifier$/.test(node.type)) return unit([], [nameIn(Object(node).exported)]);
  if (node.type === "VariableDeclarator" && declarationOf(statement) === parent) {
    const names = namesBoundBy(node.id);
    return unit(names, statement === parent ? [] : names, node.init);
  }
  if (parent.type === "ObjectExpression" && above?.above && exportAssignedBy(above.parent) === "default")
    return unit([], [keyNameOf(node) ?? EVERYTHING], Object(node).value ?? node);
  // A base class may call a public method without naming it here.
  if (node.type === "ClassPrivateMethod" || (node.type === "ClassMethod" && !Object(above?.parent).superClass)) {
    const member = keyNameOf(node);
    return member === undefined || CALLED_UNNAMED.test(member) ? undefined : { ...unit([], [], node), member };
  }
  if (node !== statement) return undefined;

  if (node.type === "ExportAllDeclaration") return unit([], [EVERYTHING]);
  if (node.type === "TSExportAssignment") return unit([], ["default"], node.expression);
  if (node.type === "ImportDeclaration" && node.specifiers.length > 0)
    return unit(
      node.specifiers.map(({ local }) => local.name),
      [],
    );
  if (node.type === "ExportNamedDeclaration" && !node.declaration)
    return unit(
      [],
      node.specifiers.map(({ exported }) => nameIn(exported)),
    );
  if (node.type === "ExpressionStatement" && node.expression.type === "AssignmentExpression") {
    const exported = exportAssignedBy(node.expression);
    const target = exported === undefined ? rootOf(node.expression.left) : undefined;
    const assigned = unit(target ? [target] : [], exported === undefined ? [] : [exported], node.expression.right);
    return { ...assigned, isInert: assigned.isInert && exported !== undefined };
  }
  const declared = declarationOf(node);
  const names =
    declared.type === "VariableDeclaration"
      ? declared.declarations.flatMap(({ id }) => namesBoundBy(id))
      : namesBoundBy(Object(declared).id);
  const exports = node.type === "ExportDefaultDeclaration" ? ["default"] : declared === node ? [] : names;
  return unit(names, exports, declared);
}

export function importsAt(visit: Visit): Import[] {
  const { node, parent } = visit;
  const from = (specifier: string, imported: string, local?: string): Import => ({ specifier, imported, local, visit });
  const source: string | undefined = Object(parent).source?.value;
  if (source !== undefined && node.type.endsWith("Specifier")) {
    const { imported, local } = Object(node);
    if (node.type === "ExportSpecifier") return [from(source, nameIn(local))];
    const whole = node.type === "ImportDefaultSpecifier" ? "default" : EVERYTHING;
    return [from(source, imported ? nameIn(imported) : whole, local?.name)];
  }
  if (node.type === "ExportAllDeclaration" || (node.type === "ImportDeclaration" && node.specifiers.length === 0))
    return [from(node.source.value, EVERYTHING)];
  const specifier = loadedBy(node);
  if (specifier === undefined) return [];
  let taker = visit;
  while (taker.above && (taker.parent.type === "AwaitExpression" || isTypeWrapper(taker.parent))) taker = taker.above;
  const member = taker.parent.type === "MemberExpression" && !taker.parent.computed && nameIn(taker.parent.property);
  const holder = member ? taker.above?.parent : taker.parent;
  const target = holder?.type === "VariableDeclarator" ? holder.id : undefined;
  if (member || target?.type !== "ObjectPattern")
    return [from(specifier, member || EVERYTHING, target?.type === "Identifier" ? target.name : undefined)];
  return target.properties.map((property) => {
    const [local] = namesBoundBy(property.type === "RestElement" ? property : property.value);
    return from(specifier, keyNameOf(property) ?? EVERYTHING, local);
  });
}

/** The specifier of `require("…")` or `import("…")`. */
export function loadedBy(node: Node): string | undefined {
  if (node.type !== "CallExpression" || !(node.callee.type === "Import" || Object(node.callee).name === "require"))
    return undefined;
  return node.arguments[0]?.type === "StringLiteral" ? node.arguments[0].value : undefined;
}

/** What `exports.name = …` or `module.exports = …` exports. */
export function exportAssignedBy(node: Node): string | undefined {
  if (node.type !== "AssignmentExpression") return undefined;
  const found = /^(?:module\.)?exports(?:\.([\w$]+))?$/.exec(chainOf(node.left));
  return found ? (found[1] ?? "default") : undefined;
}

export function chainOf(node: Node): string {
  if (node.type === "MemberExpression") return `${chainOf(node.object)}.${node.computed ? "?" : nameIn(node.property)}`;
  return node.type === "Identifier" ? node.name : "?";
}

function declarationOf(statement: Node): Node {
  return (statement.type.startsWith("Export") && Object(statement).declaration) || statement;
}

function rootOf(target: Node): string | undefined {
  return /^[\w$]+/.exec(chainOf(target))?.[0];
}

function nameIn(node: Node): string {
  return String(Object(node).name ?? Object(node).value);
}

function isInert(node: Node | null): boolean {
  if (node === null || isFunction(node) || loadedBy(node) !== undefined) return !Object(node).decorators?.length;
  if (node.type === "TemplateLiteral") return node.expressions.every(isInert);
  if (isTypeWrapper(node)) return isInert(Object(node).expression);
  switch (node.type) {
    case "VariableDeclaration":
      return node.declarations.every(({ init }) => isInert(init ?? null));
    case "ArrayExpression":
      return node.elements.every(isInert);
    case "ObjectExpression":
      return node.properties.every((each) => isInert(each.type === "ObjectProperty" ? each.value : each));
    case "UnaryExpression":
      return node.operator !== "delete" && isInert(node.argument);
    case "BinaryExpression":
      return isInert(node.left) && isInert(node.right);
    case "NewExpression":
      return /^(Weak)?(Map|Set)$/.test(chainOf(node.callee)) && node.arguments.every(isInert);
    case "CallExpression":
      return /^(Object\.freeze|Symbol)$/.test(chainOf(node.callee)) && node.arguments.every(isInert);
    case "ClassDeclaration":
    case "ClassExpression":
      return !node.decorators?.length && node.body.body.every(({ type }) => type !== "StaticBlock");
    default:
      return /Literal$|^(Identifier|TSEnumDeclaration)$/.test(node.type);
  }
}
