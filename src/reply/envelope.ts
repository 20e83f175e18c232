import type { Action } from "../verdict/precedence.js";

export interface Next {
  action: Action;
  detail: string;
}

/** What every reply has. */
export interface Envelope {
  v: 1;
  cmd: string;
  /** The exit code that the CLI ends with. */
  exit: number;
  next: Next;
}

export function envelope(cmd: string, action: Action, detail: string, exit = 0): Envelope {
  return { v: 1, cmd, exit, next: { action, detail } };
}
