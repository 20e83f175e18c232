import { isatty } from "node:tty";
import { type ProgressEvent, WAITING } from "../../src/run/options.js";
import { remark, STDERR } from "../output.js";

const WIDTH = 24;
const REDRAW_MS = 80;
const ERASE = "\r\x1b[2K";

const animated = isatty(STDERR) && process.env.TERM !== "dumb";
let drawnAt: number | undefined;

export function showProgress(event: ProgressEvent): void {
  if (event.type === "waiting") remark(`${WAITING}\n`);
  if (event.type !== "progress" || !animated) return;
  if (drawnAt !== undefined && event.done > 1 && performance.now() - drawnAt < REDRAW_MS) return;
  drawnAt = performance.now();
  const filled = Math.floor((WIDTH * event.done) / event.total);
  remark(`${ERASE}${"█".repeat(filled)}${"░".repeat(WIDTH - filled)} ${event.done}/${event.total} ${event.stage}`);
}

export function clearProgress(): void {
  if (drawnAt !== undefined) remark(ERASE);
  drawnAt = undefined;
}
