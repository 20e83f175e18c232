import type { Node } from "@babel/types";
import { append } from "../../util/lists.js";
import { isTypeScript } from "../file-kinds.js";
import { LineIndex } from "../line-index.js";
import { doubtsOf, type ScopeDoubts } from "./doubts.js";
import { loadingTest } from "./load-only.js";
import { entryOf, type Position, startOf } from "./positions.js";
import { isFunction, isInstanceField, parseProgram, type Visit, variableOf, visitsOf } from "./syntax.js";

/** Something that must have run for its line to have run. */
export interface Site {
  /** As git counts. */
  line: number;
  /** Its offset in the text. */
  index: number;
  /** Where to ask V8. An import or the like has no place of its own in built code, and runs if its module does. */
  at: Position | undefined;
  loading: boolean;
}

export interface Outline {
  sites: readonly Site[];
  /** The scopes in which V8 may count too much, each with the numbers of its sites. */
  scopes: readonly (ScopeDoubts & { members: readonly number[] })[];
}

const HOISTED = /^(Directive|ImportDeclaration|ExportAllDeclaration|TS(Enum|ImportEquals)Declaration)$/;
const PUNCTUATION = /^(ClassBody|TSModuleBlock|CatchClause|JSXEmptyExpression|Export(Named|Default)Declaration)$/;
const STATEMENT = /Statement$|Declaration$|^SwitchCase$/;

/**
 * Every statement and function is a site of the line on which it starts. A line with neither has the first expression
 * on it. Comments, types and closing brackets have none, and so are not counted. Throws if the text does not parse.
 */
export function outlineOf(path: string, text: string): Outline {
  const program = parseProgram(path, text);
  const visits = visitsOf(program);
  const isLoading = loadingTest(program, visits, text);
  const isElided = isTypeScript(path) ? typeImportTest(visits) : () => false;
  const lines = LineIndex.of(text);
  const sites: Site[] = [];
  const taken = new Set<number>();
  const members = new Map<Node | undefined, number[]>();

  const add = (visit: Visit, index: number, at: Position | undefined): void => {
    const line = lines.lineAt(index);
    append(members, visit.scope, sites.length);
    sites.push({ line, index, at: isHoisted(visit) ? undefined : at, loading: isLoading(visit) });
    taken.add(line);
  };
  const addIfFirst = (visit: Visit, offset: number, at: Position | undefined): void => {
    if (!taken.has(lines.lineAt(offset))) add(visit, offset, at);
  };

  for (const visit of visits.filter(({ node, statement }) => !isElided(node) && !isElided(statement))) {
    const { node, parent } = visit;
    const start = node.start ?? 0;
    if (isFunction(node)) add({ ...visit, owner: node }, start, entryOf(node.body));
    else if (isInstanceField(node)) add({ ...visit, owner: node }, start, startOf(Reflect.get(node, "value")));
    else if (node.type === "BlockStatement") isBranch(visit) && add(visit, start, entryOf(node));
    else if (PUNCTUATION.test(node.type) && !isHoisted(visit)) continue;
    else if (parent.type === "ForStatement" && parent.update === node) addIfFirst(visit, start, entryOf(parent.body));
    else if (STATEMENT.test(node.type)) add(visit, start, startOf(node));
    else if (!/^(TemplateElement|JSXText)$/.test(node.type)) addIfFirst(visit, start, startOf(node));
    else for (const offset of filledLinesOf(node, text)) addIfFirst(visit, offset, startOf(parent));
  }
  // Last, since an operator counts only where it is alone on its line.
  for (const visit of visits) {
    for (const [left, operator, right] of operatorsOf(visit.node)) {
      addIfFirst(visit, text.indexOf(operator, left.end ?? 0), startOf(right));
    }
  }
  const scopes = [...doubtsOf(visits)].map(([scope, doubts]) => ({ ...doubts, members: members.get(scope) ?? [] }));
  return { sites, scopes };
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
