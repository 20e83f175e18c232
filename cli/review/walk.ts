import { emitKeypressEvents, type Key } from "node:readline";
import type { Decision, ReviewItem } from "../../src/actions/review/items.js";
import { remark } from "../output.js";
import { bodyHeight, bodyOf, type Size, screenLines } from "./screen.js";

const ENTER_SCREEN = "\x1b[?1049h\x1b[?25l";
const LEAVE_SCREEN = "\x1b[?25h\x1b[?1049l";
const CLEAR = "\x1b[H\x1b[2J";
const DECISIONS: Readonly<Record<string, Decision>> = { a: "accepted", r: "rejected", s: "skipped" };

/** Walks the items on the terminal's alternate screen, one key per decision. It draws on stderr, so stdout keeps the reply. */
export function walk(items: readonly ReviewItem[]): Promise<Decision[] | undefined> {
  const { stdin, stderr } = process;
  const decisions = items.map((): Decision | undefined => undefined);
  const size = (): Size => ({ columns: stderr.columns || 80, rows: stderr.rows || 24 });
  let [index, top, whole] = [0, 0, false];
  let body: string[] = [];

  const show = (to: number, inFull = false): void => {
    [index, top, whole] = [to, 0, inFull];
    body = bodyOf((whole ? items[index]?.whole() : items[index]?.brief()) ?? "", size());
    scroll(0);
  };
  const scroll = (by: number): void => {
    const item = items[index];
    top = Math.max(0, Math.min(top + by, body.length - bodyHeight(size())));
    if (item) remark(CLEAR + screenLines({ item, index, decisions, body, top, whole }, size()).join("\r\n"));
  };

  return new Promise((resolve) => {
    const restore = (): void => {
      stdin.off("keypress", onKey).pause();
      stderr.off("resize", redraw);
      process.off("exit", restore);
      if (stdin.isRaw) stdin.setRawMode(false);
      remark(LEAVE_SCREEN);
    };
    const finish = (result?: Decision[]): void => {
      restore();
      resolve(result);
    };
    const redraw = (): void => show(index, whole);
    const onKey = (_text: string, { name = "", ctrl }: Key): void => {
      const decision = ctrl ? undefined : DECISIONS[name];
      const page = bodyHeight(size()) - 1;
      const scrolls: Record<string, number> = {
        down: 1,
        j: 1,
        up: -1,
        k: -1,
        space: page,
        pagedown: page,
        pageup: -page,
      };
      if (decision) decisions[index] = decision;
      if (decision && index === items.length - 1) finish(decisions.map((each) => each ?? "skipped"));
      else if (decision) show(index + 1);
      else if (name === "q" || (ctrl && (name === "c" || name === "d"))) finish();
      else if (name === "v") show(index, !whole);
      else if (name === "b" || name === "left") show(Math.max(0, index - 1));
      else scroll(scrolls[name] ?? 0);
    };

    emitKeypressEvents(stdin);
    stdin.setRawMode(true).on("keypress", onKey).once("end", finish).resume();
    stderr.on("resize", redraw);
    process.on("exit", restore);
    remark(ENTER_SCREEN);
    show(0);
  });
}
