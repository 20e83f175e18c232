// Edits that send a test's request with another HTTP method.

import type { Node } from "@babel/types";
import type { Visit } from "../../../../coverage/outline/syntax.js";
import type { Edit } from "../../../../scenarios/tests/variation.js";
import { WEIGHTS, type WeightedEdits } from "../../../../scenarios/tests/weights.js";
import { ANY_METHOD, HTTP_METHODS } from "../../change/routes.js";
import { inputsOf, type VariedTest } from "./inputs.js";
import type { TestFile } from "./test-body.js";

export function requestEdits({ file, body, hints }: VariedTest): WeightedEdits[] {
  const relevance = hints.relevanceOf([...HTTP_METHODS, ...ANY_METHOD, "method"]);
  if (relevance === "none") return [];
  return inputsOf(file, body).flatMap(({ visit, weight }) => {
    const named = methodNamedAt(file, visit);
    if (!named) return [];
    const [start, end, written] = [named.start ?? 0, named.end ?? 0, file.textOf(named)];
    const edits = HTTP_METHODS.flatMap((method): Edit | [] => {
      const text = named.type === "StringLiteral" ? `"${method.toUpperCase()}"` : method;
      return written.toLowerCase().includes(method) ? [] : { start, end, text, told: `${text} for ${written}` };
    });
    return {
      weight: weight * WEIGHTS.requestMethod * WEIGHTS.relevance[relevance],
      draw: (random) => random.pick(edits),
    };
  });
}

/** As in `client.get("/a")`, or in `{ method: "GET" }`. */
function methodNamedAt(file: TestFile, { node }: Visit): Node | undefined {
  if (node.type === "StringLiteral")
    return HTTP_METHODS.some((method) => method.toUpperCase() === node.value) ? node : undefined;
  const { callee, arguments: [path] = [] } = node.type === "CallExpression" ? Object(node) : {};
  const isRequest =
    HTTP_METHODS.includes(callee?.property?.name) && path && /^["'`](\/|http|\$)/.test(file.textOf(path));
  return isRequest ? callee.property : undefined;
}
