import { isatty } from "node:tty";
import { type ProgressEvent, WAITING } from "../../src/run/options.js";
import { remark, STDERR } from "../output.js";

type Phase = Extract<ProgressEvent, { type: "progress" }>;

const WIDTH = 24;
const REDRAW_MS = 80;
const ERASE = "\r\x1b[2K";

const animated = isatty(STDERR) && process.env.TERM !== "dumb";
let drawnAt: number | undefined;
let drawnStage: string | undefined;

export function showProgress(event: ProgressEvent): void {
  if (event.type === "waiting") remark(`${WAITING}\n`);
  if (event.type !== "progress" || !animated) return;
  const isNews = event.detail === undefined ? event.done <= 1 : event.stage !== drawnStage;
  if (drawnAt !== undefined && !isNews && performance.now() - drawnAt < REDRAW_MS) return;
  drawnStage = event.stage;
  drawnAt = performance.now();
  const filled = Math.floor((WIDTH * event.done) / event.total);
  const text = event.detail === undefined ? `${event.done}/${event.total} ${event.stage}` : phaseOf(event);
  remark(`${ERASE}${"█".repeat(filled)}${"░".repeat(WIDTH - filled)} ${text}`);
}

/** Where nothing can be redrawn, a long command still says what it is doing. */
export function announcePhase(event: Phase): void {
  if (!animated) remark(`vise: ${phaseOf(event)}\n`);
}

function phaseOf({ stage, detail }: Phase): string {
  return detail ? `${stage} (${detail})` : stage;
}

export function clearProgress(): void {
  if (drawnAt !== undefined) remark(ERASE);
  drawnAt = undefined;
}
