/** What every page's script starts with. It runs in the browser. */
export const KIT = `
const data = JSON.parse(document.getElementById("data").textContent);
const main = document.querySelector("main");

// Strings become text nodes, so nothing is ever parsed as HTML.
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat().filter(Boolean));
  return node;
}

const countOf = (count, noun) => count.toLocaleString("en") + " " + noun + (count === 1 ? "" : "s");

// A card that builds its body when it is first opened.
function card(heading, body, open) {
  const node = element("details", { className: "card", open }, element("summary", {}, heading));
  const fill = () => node.open && node.children.length === 1 && node.append(element("div", {}, body()));
  node.addEventListener("toggle", fill);
  fill();
  return node;
}

// A list that draws one batch, and the next on request.
function batched(className, items, size, draw) {
  const more = element("button", { className: "more", onclick: () => extend().focus() });
  const list = element("div", { className }, more);
  let shown = 0;
  function extend() {
    const nodes = items.slice(shown, shown + size).map((item, at) => draw(item, shown + at));
    shown += nodes.length;
    more.before(...nodes);
    more.textContent = "Show more (" + (items.length - shown).toLocaleString("en") + " left)";
    if (shown === items.length) more.remove();
    return nodes[0]?.querySelector("summary") ?? more;
  }
  extend();
  return list;
}

// The filter and what it finds. Given the query, draw returns a count in words and a node.
function filtered(label, draw) {
  const input = element("input", { type: "search", placeholder: label, ariaLabel: label, oninput: update });
  const status = element("span", { role: "status" });
  const results = element("div", {});
  function update() {
    const [count, node] = draw(input.value.trim().toLowerCase());
    status.textContent = count;
    results.replaceChildren(node);
  }
  addEventListener("keydown", (event) => {
    if (event.target === input || event.ctrlKey || event.metaKey || event.altKey) return;
    const cards = [...results.querySelectorAll("summary")];
    const step = { j: 1, k: -1 }[event.key];
    const target = event.key === "/" ? input : step && cards[cards.indexOf(document.activeElement) + step];
    if (!target) return;
    event.preventDefault();
    target.focus();
  });
  const key = (name) => element("kbd", {}, name);
  const keys = element("span", { className: "keys" }, key("/"), "filter", key("j"), key("k"), "move", key("Enter"), "fold");
  update();
  return element("section", {}, element("div", { className: "toolbar" }, input, status, keys), results);
}
`;
