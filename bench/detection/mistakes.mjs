// Every small mistake that a source file allows, and a seeded choice among them.
import { createHash } from "node:crypto";
import { parse } from "@babel/parser";
import { traverseFast } from "@babel/types";

const FLIPPED = { "===": "!==", "!==": "===", "==": "!=", "!=": "==", "<": ">", ">": "<", "<=": ">=", ">=": "<=" };
const SHIFTED = { "<": "<=", "<=": "<", ">": ">=", ">=": ">" };
const LEAVES = /^(Return|Throw|Continue|Break)Statement$/;

/** Each has its `kind`, its `line`, those lines `before` and `after` it, and the whole `text` of the file with it. */
export function chosenMistakes(source, { count, seed }) {
  const rank = ({ text }) => createHash("sha256").update(`${seed}\n${text}`).digest("hex");
  return mistakesIn(source)
    .map((mistake) => ({ ...mistake, rank: rank(mistake) }))
    .sort((a, b) => (a.rank < b.rank ? -1 : 1))
    .slice(0, count)
    .map(checked);
}

function mistakesIn(source) {
  const mistakes = [];
  const textOf = ({ start, end }) => source.slice(start, end);
  traverseFast(parsed(source), (node) => {
    for (const [kind, replacement] of replacementsFor(node, textOf)) {
      const text = source.slice(0, node.start) + replacement + source.slice(node.end);
      const lead = source.slice(node.start - node.loc.start.column, node.start);
      const [rest] = /.*/.exec(source.slice(node.end));
      const [before, after] = [textOf(node), replacement].map((middle) => lead + middle + rest);
      mistakes.push({ kind, line: node.loc.start.line, before, after, text });
    }
  });
  return mistakes;
}

function* replacementsFor(node, textOf) {
  // The parentheses keep `??` legal beside `||` and `&&`.
  const joinedBy = (operator) => `((${textOf(node.left)}) ${operator} (${textOf(node.right)}))`;
  if (node.type === "BinaryExpression") {
    if (node.operator in FLIPPED) yield ["flipped comparison", joinedBy(FLIPPED[node.operator])];
    if (node.operator in SHIFTED) yield ["shifted comparison", joinedBy(SHIFTED[node.operator])];
  }
  if (node.type === "LogicalExpression" && node.operator === "||") yield ["?? for ||", joinedBy("??")];
  if (node.type === "IfStatement" && !node.alternate && leaves(node.consequent)) yield ["dropped guard", ";"];
  if (node.type === "ExpressionStatement" && node.expression.type === "CallExpression") {
    // A function that is called where it is written holds a whole module.
    if (node.expression.callee.type !== "FunctionExpression") yield ["dropped call", ";"];
  }
}

const leaves = (node) => LEAVES.test((node.type === "BlockStatement" ? node.body.at(-1) : node)?.type);

const parsed = (source) => parse(source, { sourceType: "unambiguous" });

/** Every judge would catch a syntax error, so one stops the benchmark. */
function checked(mistake) {
  parsed(mistake.text);
  return mistake;
}
