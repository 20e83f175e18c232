import { misuse } from "../../verdict/failure.js";

export function requireKnownTool(command: string, tool: string | undefined): void {
  if (tool !== "claude-code") throw misuse(command, `vise has no hooks for "${tool}"`, "name claude-code");
}
