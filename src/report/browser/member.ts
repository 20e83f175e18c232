import type { Member, Pane } from "../page/data.js";
import { drawPane } from "./diff-pane.js";
import { element, moveFocusTo, notice } from "./dom.js";

/** One probe's diff, or a remark. In a group, each pane says whose it is. */
export function drawMember({ id, text, panes, opened, command, choices = [] }: Member, inGroup: boolean): HTMLElement {
  if (text !== undefined) return element("pre", {}, text);
  if (!panes) return leftOut(`the details of ${id}`, command);

  const drawPanes = (shown: readonly Pane[], ending: (position: number) => HTMLElement): HTMLElement[] =>
    shown.map((pane, at) => element("div", {}, drawPane(pane, inGroup ? id : undefined), pane.cut && ending(at)));
  const rest = (): HTMLElement => leftOut("the rest of this diff", command);
  const opener = (position: number): HTMLElement => {
    if (!opened) return rest();
    const onclick = (): void => {
      const whole = drawPanes(opened, rest);
      node.replaceChildren(...whole);
      const same = opened.findIndex(({ title }) => title === panes[position]?.title);
      moveFocusTo(whole[same < 0 ? position : same] ?? node);
    };
    return element("button", { className: "open", onclick }, "Show the whole diff");
  };
  const ways = choices.map((choice) => notice(choice.text, " ", element("code", {}, choice.command)));
  const node: HTMLElement = element("div", {}, drawPanes(panes, opener), ways);
  return node;
}

function leftOut(what: string, command: string | undefined): HTMLElement {
  const remedy = command ? [" This prints the whole diff: ", element("code", {}, command)] : [];
  return notice(`The page's size limit leaves out ${what}.`, ...remedy);
}
