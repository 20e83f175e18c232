import type { Node } from "@babel/types";
import { isTypeScript } from "../file-kinds.js";
import { LineIndex } from "../line-index.js";
import { loadingTest } from "./load-only.js";
import { isFunction, isInstanceField, isTypeOnly, parseProgram, type Visit, variableOf, visitsOf } from "./syntax.js";

/** As source maps count: lines from 1, columns from 0. */
export interface Position {
  line: number;
  column: number;
  index: number;
}

/** Something that must have run for its line to have run. */
export interface Site {
  /** As git counts. */
  line: number;
  /** Where to ask V8. An import or the like has no place of its own in built code, and runs if its module does. */
  at: Position | undefined;
  loading: boolean;
}

const HOISTED = /^(Directive|ImportDeclaration|ExportAllDeclaration|TS(Enum|ImportEquals)Declaration)$/;
const PUNCTUATION = /^(ClassBody|TSModuleBlock|CatchClause|JSXEmptyExpression|Export(Named|Default)Declaration)$/;
const STATEMENT = /Statement$|Declaration$|^SwitchCase$/;

/**
 * Every statement and function is a site of the line on which it starts. A line with neither has the first expression
 * on it. Comments, types and closing brackets have none, and so are not counted. Throws if the text does not parse.
 */
export function sitesOf(path: string, text: string): Site[] {
  const program = parseProgram(path, text);
  const visits = visitsOf(program);
  const isLoading = loadingTest(program, visits, text);
  const isElided = isTypeScript(path) ? typeImportTest(visits) : () => false;
  const lines = LineIndex.of(text);
  const sites: Site[] = [];
  const taken = new Set<number>();

  const add = (visit: Visit, line: number, at: Position | undefined): void => {
    sites.push({ line, at: isHoisted(visit) ? undefined : at, loading: isLoading(visit) });
    taken.add(line);
  };
  const addIfFirst = (visit: Visit, offset: number, at: Position | undefined): void => {
    if (!taken.has(lines.lineAt(offset))) add(visit, lines.lineAt(offset), at);
  };

  for (const visit of visits.filter(({ node, statement }) => !isElided(node) && !isElided(statement))) {
    const { node, parent } = visit;
    const start = node.start ?? 0;
    if (isFunction(node)) add({ ...visit, owner: node }, lines.lineAt(start), entryOf(node.body));
    else if (isInstanceField(node))
      add({ ...visit, owner: node }, lines.lineAt(start), startOf(Reflect.get(node, "value")));
    else if (node.type === "BlockStatement") isBranch(visit) && add(visit, lines.lineAt(start), entryOf(node));
    else if (PUNCTUATION.test(node.type) && !isHoisted(visit)) continue;
    else if (parent.type === "ForStatement" && parent.update === node) addIfFirst(visit, start, entryOf(parent.body));
    else if (STATEMENT.test(node.type)) add(visit, lines.lineAt(start), startOf(node));
    else if (!/^(TemplateElement|JSXText)$/.test(node.type)) addIfFirst(visit, start, startOf(node));
    else for (const offset of filledLinesOf(node, text)) addIfFirst(visit, offset, startOf(parent));
  }
  // Last, since an operator counts only where it is alone on its line.
  for (const visit of visits) {
    for (const [left, operator, right] of operatorsOf(visit.node)) {
      addIfFirst(visit, text.indexOf(operator, left.end ?? 0), startOf(right));
    }
  }
  return sites;
}

function startOf(node: Node): Position | undefined {
  return node.loc?.start;
}

/** A place that runs whenever the body is entered. Source maps have none for an opening brace. */
function entryOf(body: Node): Position | undefined {
  if (body.type !== "BlockStatement") return startOf(body);
  const first = body.body.find((statement) => !isFunction(statement) && !isTypeOnly(statement));
  if (first) return startOf(first);
  const end = body.loc?.end;
  return end && { line: end.line, column: end.column - 1, index: end.index - 1 };
}

/** `else {`, `catch {` and `finally {` are nothing but their block. */
function isBranch({ node, parent }: Visit): boolean {
  if (parent.type === "IfStatement") return parent.alternate === node;
  return parent.type === "CatchClause" || (parent.type === "TryStatement" && parent.finalizer === node);
}

function isHoisted({ node, owner, statement }: Visit): boolean {
  const top = statement.type === "ExportNamedDeclaration" ? statement.declaration : statement;
  // V8 counts a whole class as not run until its fields have been initialized for an instance.
  if (top?.type === "ClassDeclaration" && !owner) return true;
  return !top || HOISTED.test(top.type) || node.type === "Directive";
}

/** TypeScript drops an import whose names are only used as types. */
function typeImportTest(visits: readonly Visit[]): (node: Node) => boolean {
  const values = new Set(visits.map(variableOf));
  const isElided = (node: Node): boolean =>
    node.type === "ImportDeclaration"
      ? node.specifiers.length > 0 && node.specifiers.every(isElided)
      : node.type.startsWith("Import") && "local" in node && !values.has(node.local.name);
  return isElided;
}

/** An offset on each line of a text that is not blank. */
function filledLinesOf({ start, end }: Node, text: string): number[] {
  return [...text.slice(start ?? 0, end ?? 0).matchAll(/\S.*/g)].map(({ index }) => (start ?? 0) + index);
}

function operatorsOf(node: Node): [left: Node, operator: string, right: Node][] {
  if ("operator" in node && "left" in node) return [[node.left, node.operator, node.right]];
  if (node.type !== "ConditionalExpression") return [];
  return [
    [node.test, "?", node.consequent],
    [node.consequent, ":", node.alternate],
  ];
}
