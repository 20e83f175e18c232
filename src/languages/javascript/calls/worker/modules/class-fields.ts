// Class fields and parameter properties, as TypeScript compiles them. Babel has one way, whatever tsconfig.json says.

import type { Class, ClassMethod, ClassPrivateProperty, ClassProperty, Node, Statement } from "@babel/types";
import type { Builders, Path } from "./babel.js";

type Field = ClassProperty | ClassPrivateProperty;

/** Under `useDefineForClassFields`, parameter properties are fields too, and come before the others. */
export function defineFields({ node: { body } }: Path<Class>, t: Builders): void {
  const names = body.body.find(isConstructor)?.params.flatMap(propertyNameOf) ?? [];
  body.body.unshift(...names.map((name) => t.classProperty(t.identifier(name))));
}

/** Without it, the constructor assigns each field that has a value, after the parameter properties. The others do not exist. */
export function assignFields(path: Path<Class>, t: Builders): void {
  const { body, superClass } = path.node;
  const fields = body.body.filter(isPlainField);
  const moved = fields.filter((field) => field.value && !field.static);
  const gone = new Set<Node>(fields.filter((field) => !t.isPrivateName(field.key) && !(field.static && field.value)));
  const assign = (key: Field["key"], value: NonNullable<Field["value"]>, isComputed = false): Statement => {
    const isNamed = t.isPrivateName(key) || (t.isIdentifier(key) && !isComputed);
    const target = t.memberExpression(t.thisExpression(), t.cloneNode(key), !isNamed);
    return t.expressionStatement(t.assignmentExpression("=", target, value));
  };

  if (moved.length > 0) {
    if (!body.body.some(isConstructor)) body.body.push(defaultConstructor(Boolean(superClass), t));
    const { node, scope } = path.get("body.body").find((member) => isConstructor(member.node)) as Path<ClassMethod>;
    const start = superClass ? node.body.body.findIndex(isSuperCall) + 1 : 0;
    // TypeScript refuses such a class itself.
    if (superClass && start === 0) return;
    const names = node.params.flatMap(propertyNameOf);
    node.params = node.params.map((each) =>
      each.type === "TSParameterProperty" ? Object.assign(each.parameter, { decorators: each.decorators }) : each,
    );
    node.body.body.splice(start, 0, ...names.map((name) => assign(t.identifier(name), t.identifier(name))));
    // A field's value means the variables around the class, which the constructor's own must not hide.
    scope.crawl();
    const mentioned = new Set<string>();
    for (const { value } of moved)
      t.traverseFast(value, (part) => void (t.isIdentifier(part) && mentioned.add(part.name)));
    for (const name of Object.keys(scope.bindings)) if (mentioned.has(name)) scope.rename(name);
    const assignments = moved.flatMap((field) =>
      field.value ? assign(field.key, field.value, Object(field).computed) : [],
    );
    node.body.body.splice(start + names.length, 0, ...assignments);
    for (const field of moved) field.value = null;
  }
  body.body = body.body.filter((member) => !gone.has(member));
}

function defaultConstructor(isDerived: boolean, t: Builders): ClassMethod {
  const call = t.expressionStatement(t.callExpression(t.super(), [t.spreadElement(t.identifier("arguments"))]));
  return t.classMethod("constructor", t.identifier("constructor"), [], t.blockStatement(isDerived ? [call] : []));
}

function isConstructor(member: Node): member is ClassMethod {
  return member.type === "ClassMethod" && member.kind === "constructor";
}

/** A decorated field is its decorator's to set up. */
function isPlainField(member: Node): member is Field {
  return (member.type === "ClassProperty" || member.type === "ClassPrivateProperty") && !member.decorators?.length;
}

function isSuperCall(statement: Statement): boolean {
  return statement.type === "ExpressionStatement" && Object(statement.expression).callee?.type === "Super";
}

function propertyNameOf(parameter: Node): string[] {
  if (parameter.type !== "TSParameterProperty") return [];
  const { parameter: target } = parameter;
  return [Object(target.type === "AssignmentPattern" ? target.left : target).name];
}
