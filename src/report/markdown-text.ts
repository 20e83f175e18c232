import { inert } from "../text/inert.js";
import { clip } from "../text/phrases.js";

const WIDEST = 1000;

/** Somebody else's text within a line or a table cell. Nothing in a code span is a link, a mention or HTML. */
export function code(text: string): string {
  const spelled = clip(inert(text), WIDEST).replaceAll("`", "\\x60").replaceAll("|", "\\x7c");
  return `\`${spelled || " "}\``;
}

/** Somebody else's lines, in a fence that none of them can close. */
export function fenced(text: string, language = "text"): string {
  // GitHub's parser counts a fence only up to 255, so outgrowing the longest run would not be enough.
  const lines = text.split("\n").map((line) => clip(inert(line), WIDEST).replace(/(?<=^ *)`(?=``)/, "\\x60"));
  return [`\`\`\`${language}`, ...lines, "```"].join("\n");
}
