import { resolve } from "node:path";
import { misuse } from "../../model/failure.js";
import { inert } from "../../text/inert.js";
import { clip } from "../../text/phrases.js";
import { MIB, messageOf } from "../../util/files.js";
import { denialOf, WRITING_TOOLS } from "./tool-use.js";

const INPUT_LIMIT = 16 * MIB;

export interface HookAnswer {
  exit: number;
  decision?: object | undefined;
  complaint?: string;
}

/** Answers one event of Claude Code's hook protocol. */
export async function answerHook(input: AsyncIterable<Buffer>): Promise<HookAnswer> {
  const chunks: Buffer[] = [];
  try {
    let size = 0;
    for await (const chunk of input) {
      size += chunk.length;
      if (size > INPUT_LIMIT) throw new Error("the input is over the limit of 16 MiB");
      chunks.push(chunk);
    }
    return { exit: 0, decision: await decide(parseEvent(new TextDecoder().decode(Buffer.concat(chunks)))) };
  } catch (error) {
    // Exit 2 blocks: right for a tool call, but on Stop it would never let the agent finish. Exit 1 shows a notice.
    const isToolCall = /"hook_event_name"\s*:\s*"PreToolUse"/.test(Buffer.concat(chunks).toString());
    const remedy =
      "it expects one Claude Code hook event as JSON on stdin; `vise init --hooks claude-code` sets that up";
    return { exit: isToolCall ? 2 : 1, complaint: `${clip(inert(messageOf(error)), 300)}; ${remedy}` };
  }
}

function parseEvent(text: string): Record<string, unknown> {
  try {
    return Object(JSON.parse(text));
  } catch {
    throw new Error("the input is not valid JSON");
  }
}

async function decide(event: Record<string, unknown>): Promise<object | undefined> {
  const hookEventName = textOf(event, "hook_event_name");
  if (hookEventName === "Stop" && event.stop_hook_active !== true) {
    const { reasonToContinue } = await import("./stop.js");
    const reason = await reasonToContinue(resolve(textOf(event, "cwd")));
    return reason === undefined ? undefined : { decision: "block", reason };
  }
  if (hookEventName !== "PreToolUse") return undefined;
  const tool = textOf(event, "tool_name");
  const input = Object(event.tool_input);
  // Monitor can watch a WebSocket in place of a command.
  if (tool === "Monitor" && input.command === undefined) return undefined;
  const field = WRITING_TOOLS.get(tool);
  const reason = field && denialOf(tool, textOf(input, field), resolve(textOf(event, "cwd")));
  if (!reason) return undefined;
  return { hookSpecificOutput: { hookEventName, permissionDecision: "deny", permissionDecisionReason: reason } };
}

function textOf(object: Record<string, unknown>, field: string): string {
  const value = object[field];
  if (typeof value !== "string") throw new Error(`the input has no text in "${field}"`);
  return value;
}

export function requireKnownTool(command: string, tool: string | undefined): void {
  if (tool !== "claude-code") throw misuse(command, `vise has no hooks for "${tool}"`, "name claude-code");
}
