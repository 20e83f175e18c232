import { inert } from "../../text/inert.js";
import { clip } from "../../text/phrases.js";
import { titleOf } from "../goal.js";
import type { LoopRun } from "../state/schema.js";

export function commitMessageOf({ outcome, id }: LoopRun): string {
  const subject = clip(inert(titleOf(outcome)), 72);
  const body = subject === outcome ? [] : [clip(outcome, 4000).replace(/[^\n\t]+/g, inert)];
  return `${[subject, ...body, `Vise-Loop: ${id}`].join("\n\n")}\n`;
}
