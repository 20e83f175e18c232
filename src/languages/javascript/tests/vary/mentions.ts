// A text often ties a test's steps together, as a key does that one stores and the next reads.

import type { Node } from "@babel/types";
import type { Edit } from "../../../../scenarios/tests/variation.js";
import type { TestBody, TestFile } from "./test-body.js";

/** A shorter text is a word of another by chance. */
const SHORTEST_WORD = 3;

/** Edits that put `other` wherever else the test has this string's text, whole or as a word. */
export function mentionsOf(file: TestFile, body: TestBody, string: Node, other: string): Edit[] {
  const text = string.type === "StringLiteral" ? string.value : "";
  if (text === "") return [];
  const word = new RegExp(`(?<!\\w)${text.replace(/\W/g, "\\$&")}(?!\\w)`, "g");
  return [body.statement, ...body.fixtures, ...body.setUp]
    .flatMap((holder) => file.inside(holder))
    .flatMap(({ node, parent }) => {
      if (node.type !== "StringLiteral" || node === string || node === body.call.arguments[0]) return [];
      const isMention = node.value === text || (text.length >= SHORTEST_WORD && node.value.search(word) >= 0);
      const code = JSON.stringify(node.value.replace(word, () => other));
      const edit = { start: node.start ?? 0, end: node.end ?? 0, told: "" };
      return isMention ? { ...edit, text: parent.type === "JSXAttribute" ? `{${code}}` : code } : [];
    });
}
