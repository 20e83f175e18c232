// Edits that send a test's request with another HTTP method, or without its credentials.

import type { Node } from "@babel/types";
import type { Visit } from "../../../../coverage/outline/syntax.js";
import type { Edit } from "../../../../scenarios/tests/variation.js";
import { WEIGHTS, type WeightedEdits } from "../../../../scenarios/tests/weights.js";
import { HTTP_METHODS } from "../../change/routes.js";
import { inputsOf, type VariedTest } from "./inputs.js";
import type { TestFile } from "./test-body.js";

const CREDENTIALS = /^["']?(authorization|cookie|x-api-key)["']?$/i;

export function requestEdits({ file, body, hints }: VariedTest): WeightedEdits[] {
  if (!hints.isAboutRoutes) return [];
  return inputsOf(file, body).flatMap(({ visit, weight }): WeightedEdits | [] => {
    const header = credentialsNamedAt(file, visit);
    if (header) {
      // Under a name that no server knows, the value stays where it is.
      const told = `no ${file.textOf(header)} header`;
      const edit = { start: header.start ?? 0, end: header.end ?? 0, text: '"x-unread"', told };
      return { weight: weight * WEIGHTS.noCredentials * WEIGHTS.relevance.line, draw: () => edit };
    }
    const named = methodNamedAt(file, visit);
    if (!named) return [];
    const [start, end, written] = [named.start ?? 0, named.end ?? 0, file.textOf(named)];
    const edits = HTTP_METHODS.flatMap((method): Edit | [] => {
      const text = named.type === "StringLiteral" ? `"${method.toUpperCase()}"` : method;
      return written.toLowerCase().includes(method) ? [] : { start, end, text, told: `${text} for ${written}` };
    });
    return {
      weight: weight * WEIGHTS.requestMethod * WEIGHTS.relevance.line,
      draw: (random) => random.pick(edits),
    };
  });
}

/** As in `{ authorization: token }`, or in `request.set("Cookie", cookie)`. */
function credentialsNamedAt(file: TestFile, { node }: Visit): Node | undefined {
  const isSetting = node.type === "CallExpression" && Object(node.callee).property?.name === "set";
  const name = node.type === "ObjectProperty" && !node.shorthand ? node.key : isSetting && node.arguments[0];
  return name && CREDENTIALS.test(file.textOf(name)) ? name : undefined;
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
