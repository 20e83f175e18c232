import { isatty } from "node:tty";

function colorful(): boolean {
  const { FORCE_COLOR, NO_COLOR, TERM } = process.env;
  if (FORCE_COLOR) return FORCE_COLOR !== "0" && FORCE_COLOR !== "false";
  return !NO_COLOR && TERM !== "dumb" && isatty(1);
}

const enabled = colorful();

function style(on: number, off: number): (text: string) => string {
  return (text) => (enabled ? `\x1b[${on}m${text}\x1b[${off}m` : text);
}

export const bold = style(1, 22);
export const dim = style(2, 22);
export const red = style(31, 39);
export const green = style(32, 39);
export const yellow = style(33, 39);
export const cyan = style(36, 39);
