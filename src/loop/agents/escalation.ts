import { misuse } from "../../model/failure.js";
import { nearest } from "../../text/suggest.js";
import { EFFORTS, type Effort, type ModelChoice } from "../state/schema.js";

export function parseEffort(text: string): Effort {
  const effort = EFFORTS.find((known) => known === text);
  if (effort) return effort;
  throw misuse(
    "loop",
    `unknown effort "${text}"`,
    `the nearest is ${nearest(text, EFFORTS)}, of ${EFFORTS.join(", ")}`,
  );
}

/** `MODEL@EFFORT,…`, where either half may be left to `defaults`. */
export function parseLadder(text: string, defaults: ModelChoice): ModelChoice[] {
  return text.split(",").map((item) => {
    const [, model, effort] = /^(.*?)(?:@([^@]*))?$/s.exec(item.trim()) ?? [];
    if (!model && !effort) throw misuse("loop", "--ladder has an empty rung", "write it as MODEL@EFFORT,MODEL@EFFORT");
    return { model: model || defaults.model, effort: effort ? parseEffort(effort) : defaults.effort };
  });
}

/** The same model one effort higher, then the `stronger` one if there is any, then effort alone. */
export function escalation(first: ModelChoice, stronger: string | undefined): ModelChoice[] {
  const higher = EFFORTS.slice(EFFORTS.indexOf(first.effort) + 1);
  const at = (model: string, efforts: readonly Effort[]): ModelChoice[] => efforts.map((effort) => ({ model, effort }));
  if (stronger === undefined) return [first, ...at(first.model, higher)];
  return [first, ...at(first.model, higher.slice(0, 1)), ...at(stronger, higher.length > 0 ? higher : [first.effort])];
}
