import { existsSync, realpathSync } from "node:fs";
import { delimiter, join, relative } from "node:path";
import * as v from "valibot";
import type { Project } from "../git/project.js";
import { forOperator, Refusal } from "../model/failure.js";
import { BLOBS, JOURNAL, OPERATOR_FILES } from "../model/paths.js";
import { decodeDocument } from "../text/document-text.js";
import { shellWord } from "../text/shell-words.js";
import { ifPresent, MIB, messageOf, readBounded } from "../util/files.js";
import { WRITING_TOOLS } from "./hook/tool-use.js";

export const SETTINGS = ".claude/settings.json";

const HOOK = "hook claude-code";
const denyRule = (path: string): string => `Edit(/${path}${path === BLOBS ? "/**" : ""})`;
// Claude Code's sandbox makes a path with such a rule read-only, and the gate writes the journal. A Bash rule for
// `vise record` would also deny its preview. So both are left to the hook.
const DENY_RULES = OPERATOR_FILES.filter((path) => path !== JOURNAL).map(denyRule);

const table = <Entries extends v.ObjectEntries>(entries: Entries) =>
  v.intersect([v.custom<object>((value) => !Array.isArray(value)), v.looseObject(entries)]);
const group = table({
  matcher: v.optional(v.string()),
  hooks: v.array(table({ command: v.optional(v.string()) })),
});
const groups = v.optional(v.array(group));
const schema = table({
  hooks: v.optional(table({ PreToolUse: groups, Stop: groups })),
  permissions: v.optional(table({ deny: v.optional(v.array(v.string())) })),
});
type Settings = v.InferInput<typeof schema>;
type Group = v.InferInput<typeof group>;

const isVise = ({ command }: Group["hooks"][number]): boolean =>
  Boolean(command?.includes("vise") && command.includes(HOOK));

/** The text of Claude Code's settings with vise's hooks merged in and brought up to date, unless nothing changes. */
export function settingsWithHooks(project: Project): string | undefined {
  const { text, settings } = readSettings(project.root);
  const before = JSON.stringify(settings);
  repair(settings);
  const hook = { type: "command", command: `${viseCommand(project)} ${HOOK}` };
  const wanted = {
    PreToolUse: { matcher: [...WRITING_TOOLS.keys()].join("|"), hooks: [{ ...hook, timeout: 60 }] },
    Stop: { hooks: [{ ...hook, timeout: 1800 }] },
  };
  settings.hooks ??= {};
  for (const event of ["PreToolUse", "Stop"] as const) {
    const present = settings.hooks[event] ?? [];
    if (present.some(({ hooks }) => hooks.some(isVise))) continue;
    settings.hooks[event] = [...present, wanted[event]];
  }
  settings.permissions ??= {};
  const denied = settings.permissions.deny ?? [];
  settings.permissions.deny = [...denied, ...DENY_RULES.filter((rule) => !denied.includes(rule))];
  if (JSON.stringify(settings) === before) return undefined;
  const merged = `${JSON.stringify(settings, null, /^[ \t]+(?=")/m.exec(text)?.[0] ?? 2)}\n`;
  return text.includes("\r\n") ? merged.replaceAll("\n", "\r\n") : merged;
}

/** What is wrong with settings that an earlier vise wrote. A file without vise's hooks is not vise's to judge. */
export function outdatedSettings(root: string): string[] {
  return readBounded(join(root, SETTINGS), MIB)?.includes(HOOK) ? repair(readSettings(root).settings) : [];
}

/** Corrects what an earlier vise wrote, and says what was wrong. */
function repair({ permissions, hooks }: Settings): string[] {
  const faults: string[] = [];
  if (permissions?.deny?.includes(denyRule(JOURNAL))) {
    permissions.deny = permissions.deny.filter((rule) => rule !== denyRule(JOURNAL));
    faults.push("denies Edit on the journal, so the gate cannot write it inside Claude Code's sandbox");
  }
  const guarding = (tool: string): Group | undefined =>
    hooks?.PreToolUse?.find((group) => group.hooks.some(isVise) && group.matcher?.split("|").includes(tool));
  const shell = guarding("Bash");
  if (shell && !guarding("Monitor")) {
    // Widening a shared matcher would run the user's other hooks on a tool that they do not expect.
    if (shell.hooks.every(isVise)) shell.matcher += "|Monitor";
    else hooks?.PreToolUse?.push({ matcher: "Monitor", hooks: shell.hooks.filter(isVise) });
    faults.push("does not send Monitor's shell commands to the hook, so `vise record` gets through");
  }
  return faults;
}

function readSettings(root: string): { text: string; settings: Settings } {
  try {
    const bytes = readBounded(join(root, SETTINGS), MIB) ?? Buffer.alloc(0);
    const settings: Settings = JSON.parse(decodeDocument(bytes).trim() || "{}");
    // Only checked: the parser's copy would put the keys in another order.
    const [issue] = v.safeParse(schema, settings).issues ?? [];
    if (issue) throw new Error(`${v.getDotPath(issue) ?? "the top level"} has the wrong type`);
    return { text: bytes.toString(), settings };
  } catch (error) {
    const cause = `${SETTINGS} is malformed (${messageOf(error)}), so nothing was written`;
    throw new Refusal("@settings", forOperator(cause, "repair it, then run this again"));
  }
}

/** A hook that is not found is skipped, and its PATH lacks node_modules/.bin. Prefers what works in every clone. */
function viseCommand({ root, top }: Project): string {
  const local = [root, top].map((folder) => join(folder, "node_modules/.bin/vise")).find(existsSync);
  if (local) return `"$CLAUDE_PROJECT_DIR"/${relative(root, local)}`;
  const script = realpathSync(process.argv[1] ?? "");
  const folders = (process.env.PATH ?? "").split(delimiter).filter((folder) => !folder.includes("node_modules"));
  const onPath = folders.map((folder) => ifPresent(() => realpathSync(join(folder, "vise")))).find(Boolean);
  return onPath === script ? "vise" : `${shellWord(process.execPath)} ${shellWord(script)}`;
}
