import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { SETTINGS, settingsWithHooks } from "../../agents/claude-settings.js";
import { requireKnownTool } from "../../agents/hook/hook.js";
import { AGENT_RULES } from "../../agents/rules.js";
import { findProject } from "../../git/project.js";
import { LOCAL_STATE, LOCKFILE, MANIFEST } from "../../model/paths.js";
import { usesVitest } from "../../probes/vitest/installation.js";
import { type Envelope, envelope } from "../../reply/envelope.js";
import { replying } from "../../reply/errors.js";
import type { Outcome } from "../../reply/outcome.js";
import type { CommonOptions } from "../../run/options.js";
import { errorCode, ifPresent } from "../../util/files.js";
import { manifestTemplate, type Suggestions, suggestionsFor } from "./manifest-template.js";

export interface InitReply extends Envelope {
  created: string[];
  /** The block to add to an AGENTS.md that lacks it. */
  agent_rules?: string;
  /** What package.json implies, written as comments in the new manifest. */
  suggested?: Suggestions;
}

export const AGENTS = "AGENTS.md";

/** Writes whatever is missing of a project's files, and overwrites nothing. `hooks` names a tool to add hooks to. */
export function init(options: CommonOptions & { hooks?: string | undefined }): Promise<InitReply | Outcome> {
  return replying("init", async () => {
    if (options.hooks !== undefined) requireKnownTool("init", options.hooks);
    const project = await findProject("init", options.cwd);
    const { root } = project;
    const settings = options.hooks && settingsWithHooks(project);
    const created: string[] = [];
    const suggested = suggestionsFor(root);
    if (create(join(root, MANIFEST), manifestTemplate({ vitest: usesVitest(root), suggested }))) created.push(MANIFEST);
    if (addIgnoreLines(join(root, ".gitignore"))) created.push(".gitignore");
    if (create(join(root, AGENTS), `# Rules for agents\n\n${AGENT_RULES}`)) created.push(AGENTS);
    if (settings) {
      mkdirSync(dirname(join(root, SETTINGS)), { recursive: true });
      writeFileSync(join(root, SETTINGS), settings);
      created.push(SETTINGS);
    }

    const steps = existsSync(join(root, LOCKFILE))
      ? "commit what was written"
      : `declare probes in ${MANIFEST}, commit, then run \`vise record\``;
    const done = { created, ...(suggested && created.includes(MANIFEST) && { suggested }) };
    if (hasAgentRules(root)) return { ...envelope("init", "human", steps), ...done };
    return { ...envelope("init", "human", `add the rules to ${AGENTS}, ${steps}`), ...done, agent_rules: AGENT_RULES };
  });
}

export function hasAgentRules(folder: string): boolean {
  return ifPresent(() => readFileSync(join(folder, AGENTS), "utf8"))?.includes("vise gate") ?? false;
}

function create(path: string, text: string): boolean {
  try {
    writeFileSync(path, text, { flag: "wx" });
    return true;
  } catch (error) {
    if (errorCode(error) === "EEXIST") return false;
    // An empty file left by a full disk would never be written again.
    if (errorCode(error) === "ENOSPC") rmSync(path, { force: true });
    throw error;
  }
}

function addIgnoreLines(path: string): boolean {
  const text = ifPresent(() => readFileSync(path, "utf8")) ?? "";
  const present = text.split("\n").map((line) => line.trim().replace(/^\//, ""));
  const missing = LOCAL_STATE.filter((line) => !present.includes(line));
  if (missing.length === 0) return false;
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  appendFileSync(path, `${text === "" || text.endsWith("\n") ? "" : newline}${missing.join(newline)}${newline}`);
  return true;
}
