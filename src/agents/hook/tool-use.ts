import { resolve } from "node:path";
import { inert } from "../../text/inert.js";
import { clip } from "../../text/phrases.js";
import { type Effect, effectsOf } from "./effects.js";
import { operatorFileFinder } from "./reached-files.js";

/** The tools that can write, and the field of their input that says what. */
export const WRITING_TOOLS: ReadonlyMap<string, string> = new Map([
  ["Bash", "command"],
  ["Edit", "file_path"],
  ["Write", "file_path"],
  ["MultiEdit", "file_path"],
  ["NotebookEdit", "notebook_path"],
  ["Monitor", "command"],
]);

const ASK =
  "If behavior must change, run `vise record --preview`, report the difference and let the operator accept it.";
const PROPOSE = "To suggest a probe, run `vise add ID --propose -- COMMAND`.";
const REASONS = {
  record: `Only the operator records a baseline. Fix the code until \`vise gate\` is green. ${ASK}`,
  review: `\`vise review\` writes the baseline, so only the operator runs it. \`vise verify\` shows the diffs. ${ASK}`,
  merge: "`vise merge` writes the baseline, so only the operator runs it. Report that the merge needs it.",
  add: `Only the operator adds probes to vise.toml. ${PROPOSE}`,
  capture: "Only the operator writes calls files. To suggest calls, run `vise capture --propose`.",
  fuzz: "Only the operator saves findings as probes or tests. Run `vise fuzz` without --save, and report what it finds.",
  accept:
    "Only the operator accepts what `vise fuzz` reports. Fix the line that it names, write a test that reaches a place that was not compared, or report the id and why the change is right.",
};

/** Why this call must not run, and what to do instead. */
export function denialOf(tool: string, subject: string, cwd: string): string | undefined {
  // A message may come from a here-document or a pipe, so the whole command is searched.
  const isTrailer =
    /\bgit\b.*\b(commit|merge|interpret-trailers)\b/s.test(subject) && /Vise-Accept\s*[:=]/i.test(subject);
  if (WRITING_TOOLS.get(tool) === "command" && isTrailer) return REASONS.accept;
  const reachedBy = operatorFileFinder(cwd);
  const effects: Iterable<Effect> =
    WRITING_TOOLS.get(tool) === "command" ? effectsOf(subject, cwd) : [{ kind: "write", path: resolve(cwd, subject) }];
  for (const effect of effects) {
    if (!("path" in effect)) return REASONS[effect.kind];
    const file = reachedBy(effect.kind, effect.path);
    if (file === undefined) continue;
    const instead = "Change the code instead; `git restore` undoes an earlier edit.";
    return `This would change ${clip(inert(file), 200)}, which is the operator's. ${instead} ${PROPOSE} ${ASK}`;
  }
  return undefined;
}
