// What the project's source declares: its classes, and the parameters of its functions.

import type { Node } from "@babel/types";
import type { Both } from "../../../compare/side.js";
import { isFunction, type Visit, visitsOf } from "../../../coverage/outline/syntax.js";
import { append } from "../../../util/lists.js";
import type { OwnClass } from "../protocol.js";
import { scriptsOf } from "./scripts.js";

type Sources = Iterable<readonly [path: string, text: string]>;

interface Declared {
  hidden: string[];
  isExported: boolean;
}

/** A class's name counts only where both sides export a class of that name. */
export function ownClasses(sources: Both<Sources>): Both<Record<string, OwnClass>> {
  const known = new Map<string, [string, Declared][]>();
  const [old, now] = [sources.old, sources.new].map((files) => {
    const classes = new Map<string, Declared>();
    for (const [path, text] of files) {
      if (!known.has(text)) known.set(text, /\bclass\b|\.prototype\b|\bthis\./.test(text) ? classesIn(path, text) : []);
      for (const [name, { hidden, isExported }] of known.get(text) ?? []) {
        const namesake = classes.get(name);
        classes.set(name, {
          hidden: [...(namesake?.hidden ?? []), ...hidden],
          isExported: isExported || !!namesake?.isExported,
        });
      }
    }
    return classes;
  }) as [Map<string, Declared>, Map<string, Declared>];
  const described = (classes: Map<string, Declared>): Record<string, OwnClass> =>
    Object.fromEntries(
      [...classes].map(([name, { hidden }]) => [
        name,
        { hidden, isNamed: [old, now].every((side) => side.get(name)?.isExported === true) },
      ]),
    );
  return { old: described(old), new: described(now) };
}

function classesIn(path: string, text: string): [string, Declared][] {
  const exporting = (
    text.match(/\bexport\s*(\{[^}]*\}|(default|=)\s+[\w$]+)|\bexports(\.\w+)?\s*=\s*(\{[^}]*\}|[\w$]+)/g) ?? []
  ).join();
  const exported = new Set(exporting.match(/[\w$]+/g));
  return visitsIn(path, text).flatMap((visit): [string, Declared][] => {
    const { node, statement } = visit;
    const name = nameOf(visit);
    const isClass = node.type === "ClassDeclaration" || node.type === "ClassExpression";
    if (name === undefined || !(isClass || (isFunction(node) && /^[A-Z]/.test(name)))) return [];
    const members: Node[] = isClass
      ? node.body.body.flatMap((member) => [member, ...(Object(member).params ?? [])])
      : [];
    const hidden = members.flatMap((member) => {
      const { accessibility, key, parameter } = Object(member);
      return /^(private|protected)$/.test(accessibility) ? String((key ?? parameter.left ?? parameter).name) : [];
    });
    const isExported =
      exported.has(name) ||
      (!visit.owner &&
        /^export |^(module\.)?exports\b/.test(text.slice(statement.start ?? 0, (statement.start ?? 0) + 20)));
    return [[name, { hidden, isExported }]];
  });
}

/** The names of the functions, classes and exports that only one side has, or whose parameters differ. */
export function changedSignatures(sources: Both<Sources>): Set<string> {
  const [old, now] = [signaturesIn(sources.old), signaturesIn(sources.new)];
  const names = new Set([...old.keys(), ...now.keys()]);
  return new Set([...names].filter((name) => String(old.get(name)?.sort()) !== String(now.get(name)?.sort())));
}

/** The names of the functions that still have all of their parameters, in their places. */
export function extendedSignatures(sources: Both<Sources>): Set<string> {
  const [old, now] = [signaturesIn(sources.old), signaturesIn(sources.new)];
  const isKept = (name: string, before: string): boolean =>
    now.get(name)?.some((after) => `${after},`.startsWith(before)) === true;
  return new Set(
    [...old].flatMap(([name, all]) => (all.every((before) => isKept(name, before && `${before},`)) ? name : [])),
  );
}

function signaturesIn(sources: Sources): Map<string, string[]> {
  const signatures = new Map<string, string[]>();
  for (const [path, text] of sources) {
    for (const visit of visitsIn(path, text)) {
      const { node, above, owner } = visit;
      const isConstructor = node.type === "ClassMethod" && node.kind === "constructor";
      const name = isConstructor ? above?.above && nameOf(above.above) : nameOf(visit);
      const isOffered =
        isFunction(node) || node.type.startsWith("Class") || (!owner && visit.parent.type === "VariableDeclarator");
      if (name === undefined || !isOffered || Object(visit.parent).id === node) continue;
      append(signatures, name, isFunction(node) ? node.params.map(shapeOf).join() : "");
    }
  }
  return signatures;
}

/** A default is behavior, and a test that notices a new one still fits. */
function shapeOf(parameter: Node): string {
  if (parameter.type === "AssignmentPattern") return shapeOf(parameter.left);
  if (parameter.type === "TSParameterProperty") return shapeOf(parameter.parameter);
  if (parameter.type === "ObjectPattern")
    return `{${parameter.properties.map((each) => Object(each).key?.name).sort()}}`;
  return parameter.type === "Identifier" ? parameter.name : parameter.type;
}

/** Its own name, or that of the variable or property that it is given to. */
export function nameOf({ node, parent }: Pick<Visit, "node" | "parent">): string | undefined {
  const own = Object(node).id ?? (isFunction(node) || node.type.startsWith("Class") ? Object(node).key : undefined);
  const { id, key, left, init, value, right } = Object(parent);
  const given =
    init === node
      ? id
      : value === node
        ? key
        : right === node && /^Assignment/.test(parent.type)
          ? (left.property ?? left)
          : undefined;
  const { name, value: text } = Object(own ?? given);
  return name ?? (typeof text === "string" ? text : undefined);
}

function visitsIn(path: string, text: string): Visit[] {
  return (scriptsOf(path, text) ?? []).flatMap(({ program }) => visitsOf(program));
}
