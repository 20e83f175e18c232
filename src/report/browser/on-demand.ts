// A report may hold thousands of failures, so the page draws only what the reader asks to see.

import { type Child, element, moveFocusTo } from "./dom.js";

const OPEN_AT_FIRST = 5;

/** A card that builds its body when it is first opened. The first few of a list start open. */
export function card(heading: Child[], body: () => Child[], position: number): HTMLElement {
  const summary = element("summary", {}, heading);
  const node = element("details", { className: "card", open: position < OPEN_AT_FIRST }, summary);
  const fill = (): void => {
    if (node.open && node.children.length === 1) node.append(element("div", {}, body()));
  };
  node.addEventListener("toggle", fill);
  fill();
  return node;
}

/** A list that draws one batch, and the next on request. The items go `into` an element, such as a table, if one is given. */
export function batchedList<Item>(
  items: readonly Item[],
  draw: (item: Item, position: number) => HTMLElement,
  { className = "", size = 40, into }: { className?: string; size?: number; into?: HTMLElement } = {},
): HTMLElement {
  const more = element("button", { className: "more", onclick: () => moveFocusTo(drawBatch()) });
  const list = element("div", { className }, into, more);
  let shown = 0;

  /** Returns where the keyboard should go on from. */
  function drawBatch(): HTMLElement {
    const nodes = items.slice(shown, shown + size).map((item, at) => draw(item, shown + at));
    shown += nodes.length;
    if (into) into.append(...nodes);
    else more.before(...nodes);
    more.textContent = `Show more (${(items.length - shown).toLocaleString("en")} left)`;
    if (shown === items.length) more.remove();
    return nodes[0]?.querySelector("summary") ?? nodes[0] ?? list;
  }

  drawBatch();
  return list;
}
