import { element } from "./dom.js";

export interface FilterResult {
  /** How much was found, in words. */
  status: string;
  list?: HTMLElement;
}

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
  addEventListener("keydown", (event) => {
    if (event.target === input || event.ctrlKey || event.metaKey || event.altKey) return;
    const step = { j: 1, k: -1 }[event.key];
    const target = event.key === "/" ? input : step && cardFromFocus(results, step);
    if (!target) return;
    event.preventDefault();
    target.focus();
  });
}

function cardFromFocus(results: HTMLElement, step: number): HTMLElement | undefined {
  const headings = [...results.querySelectorAll("summary")];
  const focused = headings.indexOf(document.activeElement as HTMLElement);
  return headings[focused + step];
}

function keyLegend(): HTMLElement {
  const key = (name: string): HTMLElement => element("kbd", {}, name);
  return element("span", { className: "keys" }, key("/"), "filter", key("j"), key("k"), "move", key("Enter"), "fold");
}
