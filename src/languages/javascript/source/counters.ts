// Counts which pieces of a changed file run. The counters are in the source, so they survive any build.

import type { Node } from "@babel/types";
import { isFunction, isInstanceField, type Visit, visitsOf } from "../../../coverage/outline/syntax.js";
import { Insertions } from "../insertions.js";
import { GLOBAL } from "../protocol.js";
import { type Script, scriptsOf } from "./scripts.js";

/** One node of the syntax, with what tells it from any other apart from its children. */
export interface Token {
  text: string;
  line: number;
  /** The counter that tells whether it ran, counted from the file's first. */
  counter: number;
}

export interface CountedSource {
  /** The source with its counters, which are numbered from `first`. */
  code(first: number): string;
  counters: number;
  tokens: Token[];
}

const STATEMENT =
  /^((Expression|Return|Throw|Break|Continue|If|For\w*|While|DoWhile|Switch|Try|Labeled)Statement|VariableDeclaration)$/;
const LIST = /^(BlockStatement|Program|SwitchCase|StaticBlock|TSModuleBlock)$/;
/** The keys of a node that say where it is or how it is spelt, and those that only the type checker reads. */
const UNSAID = /^(start|end|loc|range|extra|shorthand|accessibility|readonly|override|abstract|definite|\w+Kind)$/;
const TYPE_WRAPPER = /^(TS(As|Satisfies|NonNull|Instantiation)Expression|TSTypeAssertion)$/;

/** Undefined where it does not parse. Counter 0 tells that the file has loaded. */
export function countSource(path: string, text: string): CountedSource | undefined {
  const scripts = scriptsOf(path, text);
  if (!scripts) return undefined;
  const edits: ((insertions: Insertions, hit: (counter: number, script: Script) => string) => void)[] = [];
  const tokens: Token[] = [];
  let counters = 1;
  for (const script of scripts) {
    edits.push((insertions, hit) => insertions.insert(script.end, `\n;${hit(0, script)};\n`));
    const counterOf = new Map<Visit | undefined, number>();
    for (const visit of visitsOf(script.program)) {
      const put = counting(visit);
      const counter = put ? counters++ : (counterOf.get(visit.above) ?? 0);
      if (put) edits.push((insertions, hit) => put(insertions, hit(counter, script)));
      counterOf.set(visit, counter);
      const said = saying(visit);
      if (said) tokens.push({ text: said, line: visit.node.loc?.start.line ?? 1, counter });
    }
  }
  const code = (first: number): string => {
    const insertions = new Insertions();
    const hit = (counter: number, { isTypeScript }: Script): string => {
      const api = `${isTypeScript ? "(globalThis as any)" : "globalThis"}.${GLOBAL}`;
      return `${api}&&${api}.ran(${first + counter})`;
    };
    for (const edit of edits) edit(insertions, hit);
    return insertions.applyTo(text);
  };
  return { code, counters, tokens: [...tokens, ...markupTokens(text, scripts)] };
}

/** How to count this node, if it can run without what holds it having told so. */
function counting({ node, parent }: Visit): ((insertions: Insertions, hit: string) => void) | undefined {
  if (isFunction(node) || node.type === "CatchClause") {
    const { body } = node;
    if (body.type !== "BlockStatement") return (insertions, hit) => insertions.wrap(body, `(${hit},`, ")");
    // To TypeScript before 4.6, and to Babel's output, `super()` must come first.
    const first = body.body[0];
    const at = first && isSuperCall(first) ? first.end : (body.directives.at(-1)?.end ?? (body.start ?? 0) + 1);
    return (insertions, hit) => insertions.insert(at, `;${hit};`);
  }
  if (node.type === "SwitchCase")
    return (insertions, hit) => insertions.insert(node.consequent[0]?.start ?? node.end, `;${hit};`);
  if (isStatement(node, parent)) {
    if (LIST.test(parent.type)) return (insertions, hit) => insertions.insert(node.start, `;${hit};`);
    return (insertions, hit) => insertions.wrap(node, `{${hit};`, "}");
  }
  // A function takes its name from where it stands.
  const isNamedByPlace = node.type === "ClassExpression";
  return isConditional(node, parent) && !isNamedByPlace
    ? (insertions, hit) => insertions.wrap(node, `(${hit},`, ")")
    : undefined;
}

/** The top level runs with the file, and tools look for some of its statements at the very start. */
function isStatement(node: Node, parent: Node): boolean {
  if (!STATEMENT.test(node.type) || isSuperCall(node) || /^(Program|Labeled|Export)/.test(parent.type)) return false;
  return !parent.type.startsWith("For") || Reflect.get(parent, "body") === node;
}

function isSuperCall(node: Node): boolean {
  return node.type === "ExpressionStatement" && Object(node.expression).callee?.type === "Super";
}

function isConditional(node: Node, parent: Node): boolean {
  if (parent.type === "ConditionalExpression") return parent.test !== node;
  if (parent.type === "LogicalExpression" || parent.type === "AssignmentPattern") return parent.right === node;
  if (parent.type === "AssignmentExpression") return parent.right === node && /^(\|\||&&|\?\?)=/.test(parent.operator);
  return isInstanceField(parent) && Reflect.get(parent, "value") === node;
}

/** Comments, types, quotes and layout say nothing. */
function saying(visit: Visit): string | undefined {
  const { node } = visit;
  if (TYPE_WRAPPER.test(node.type)) return undefined;
  if (node.type === "JSXText")
    return node.value.replace(/\s*\n\s*/g, " ").trim() && node.value.replace(/\s*\n\s*/g, " ");
  if (node.type === "TemplateElement") return `\`${node.value.raw}`;
  const isOptionalType = (key: string): boolean => key === "optional" && !node.type.startsWith("Optional");
  const facts = Object.entries(node).filter(
    ([key, value]) => typeof value !== "object" && value !== false && !UNSAID.test(key) && !isOptionalType(key),
  );
  // Without its place in its parent, `f(a, g(b))` would read as `f(a, g(), b)` does.
  return JSON.stringify([facts, placeOf(visit)]);
}

/** Which part of its parent a node is, and whether it ends that. */
function placeOf({ node, parent, above }: Visit): string {
  if (above && TYPE_WRAPPER.test(parent.type)) return placeOf(above);
  const key = Object.keys(parent).find((each) => Reflect.get(parent, each) === node);
  const isLast =
    parent.type !== "Program" && Object.values(parent).some((part) => Array.isArray(part) && part.at(-1) === node);
  return `${parent.type} ${key} ${isLast}`;
}

/** A component's template has no counters, so it counts as run once the component has loaded. */
function markupTokens(text: string, scripts: readonly Script[]): Token[] {
  const rest = scripts.reduce(
    (left, { start, end }) => left.slice(0, start) + left.slice(start, end).replace(/[^\n]/g, " ") + left.slice(end),
    text,
  );
  return rest.split("\n").flatMap((line, at) => (line.trim() ? { text: line.trim(), line: at + 1, counter: 0 } : []));
}
