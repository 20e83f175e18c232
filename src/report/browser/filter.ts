import { element } from "./dom.js";

export interface FilterResult {
  /** How much was found, in words. */
  status: string;
  list?: HTMLElement;
}

type Keys = Readonly<Record<string, () => void>>;

/** A search box above what it finds. `search` is given the query in lower case. */
export function filterSection(label: string, search: (query: string) => FilterResult): HTMLElement {
  const input = element("input", { type: "search", placeholder: label, ariaLabel: label, oninput: update });
  const status = element("span", { role: "status" });
  const results = element("div", {});

  function update(): void {
    const found = search(input.value.trim().toLowerCase());
    status.textContent = found.status;
    results.replaceChildren(found.list ?? "");
  }

  update();
  listenForKeys(input, results);
  return element("section", {}, element("div", { className: "toolbar" }, input, status, keyLegend()), results);
}

function listenForKeys(input: HTMLElement, results: HTMLElement): void {
  const leaveFilter = (): void => {
    input.blur();
    stepThroughCards(results, 1);
  };
  const inFilter: Keys = { Escape: leaveFilter };
  const elsewhere: Keys = {
    "/": () => input.focus(),
    j: () => stepThroughCards(results, 1),
    k: () => stepThroughCards(results, -1),
  };
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    if (document.querySelector("dialog[open]")) return;
    const action = (event.target === input ? inFilter : elsewhere)[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  });
}

/** A step past the last card that is drawn draws the next batch. */
function stepThroughCards(results: HTMLElement, step: number): void {
  const cards = [...results.querySelectorAll("details")];
  const more = results.querySelector<HTMLElement>(":scope > * > .more");
  const { activeElement } = document;
  const from = activeElement === more ? cards.length : cards.findIndex((card) => card.contains(activeElement));
  if (from + step >= cards.length) more?.click();
  else cards[from + step]?.querySelector("summary")?.focus();
}

function keyLegend(): HTMLElement {
  const key = (name: string): HTMLElement => element("kbd", {}, name);
  return element("span", { className: "keys" }, key("/"), "filter", key("j"), key("k"), "move", key("Enter"), "fold");
}
