import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { SETTINGS, settingsWithHooks } from "../../agents/claude-settings.js";
import { requireKnownTool } from "../../agents/hook/hook.js";
import { AGENT_RULES, missingRules } from "../../agents/rules.js";
import { isLockfileDeleted, RESTORE_LOCKFILE } from "../../baseline/deleted.js";
import { ignoredBaseline } from "../../baseline/ignored.js";
import { packageAround } from "../../git/package-around.js";
import { findProject } from "../../git/project.js";
import { publicSpecifiers } from "../../languages/javascript/calls/entry-points.js";
import { LOCKFILE, MANIFEST } from "../../model/paths.js";
import { usesVitest } from "../../probes/vitest/installation.js";
import { type Envelope, envelope } from "../../reply/envelope.js";
import { replying } from "../../reply/errors.js";
import type { Outcome } from "../../reply/outcome.js";
import type { CommonOptions } from "../../run/options.js";
import { errorCode, ifPresent } from "../../util/files.js";
import { addIgnoreLines, GITIGNORE } from "./ignore-lines.js";
import { manifestTemplate, type Suggestions, suggestionsFor } from "./manifest-template.js";

export interface InitReply extends Envelope {
  /** The project's folder, from git's top level. It is absent where they are the same. */
  folder?: string;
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
    const project = packageAround(await findProject("init", options.cwd), options.cwd);
    const { root } = project;
    const settings = options.hooks && settingsWithHooks(project);
    const created: string[] = [];
    const suggested = await suggestionsFor(root);
    if (create(join(root, MANIFEST), manifestTemplate({ vitest: usesVitest(root), suggested }))) created.push(MANIFEST);
    if (await addIgnoreLines(project)) created.push(GITIGNORE);
    if (create(join(root, AGENTS), `# Rules for agents\n\n${AGENT_RULES}`)) created.push(AGENTS);
    if (settings) {
      mkdirSync(dirname(join(root, SETTINGS)), { recursive: true });
      writeFileSync(join(root, SETTINGS), settings);
      created.push(SETTINGS);
    }

    const missing = missingRules(agentsText(root));
    const ignored = await ignoredBaseline(root);
    const steps = [
      ...(ignored ? [`${ignored.cause}: change that rule`] : []),
      ...(missing ? [`add the rules to ${AGENTS}`] : []),
      await lastStep(root),
    ];
    return {
      ...envelope("init", "human", steps.join(", ")),
      ...(project.prefix && { folder: project.prefix.slice(0, -1) }),
      created,
      ...(suggested && created.includes(MANIFEST) && { suggested }),
      ...(missing && { agent_rules: missing.rules }),
    };
  });
}

async function lastStep(root: string): Promise<string> {
  if (existsSync(join(root, LOCKFILE))) return "commit what was written";
  if (await isLockfileDeleted(root)) return RESTORE_LOCKFILE;
  if (usesVitest(root))
    return `write probe() blocks in your tests or declare probes in ${MANIFEST}, commit, then run \`vise record\``;
  const capture = publicSpecifiers(root).length > 0 ? "run `vise capture` or " : "";
  return `${capture}declare probes in ${MANIFEST}, commit, then run \`vise record\``;
}

export function agentsText(folder: string): string {
  return ifPresent(() => readFileSync(join(folder, AGENTS), "utf8")) ?? "";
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
