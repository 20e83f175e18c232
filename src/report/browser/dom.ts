/** What is false or empty is left out, so that a child can be written as `condition && node`. */
export type Child = Node | string | false | null | undefined;

/** Strings become text nodes, so nothing is ever parsed as HTML. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Child | Child[])[]
): HTMLElementTagNameMap[Tag] {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...present(children.flat()));
  return node;
}

/** Fills `main` with what `draw` makes of the JSON that the page carries. */
export function drawPage<Data>(draw: (data: Data) => Child[]): void {
  const data: Data = JSON.parse(document.getElementById("data")?.textContent ?? "");
  document.querySelector("main")?.append(...present(draw(data)));
}

export function notice(...content: Child[]): HTMLElement {
  return element("p", { className: "notice" }, content);
}

/** Focuses even what Tab does not stop at, so that the keyboard goes on from there. */
export function moveFocusTo(node: HTMLElement): void {
  if (node.tabIndex < 0) node.tabIndex = -1;
  node.focus();
}

export function formatCount(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

function present(children: readonly Child[]): (Node | string)[] {
  return children.flatMap((child) => child || []);
}
