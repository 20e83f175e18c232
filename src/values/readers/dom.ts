// DOM nodes as indented HTML.

import { listContents } from "../collections.js";
import { literal } from "../literals.js";
import { stepsTo } from "../path.js";
import type { Place } from "../shape.js";
import type { WebInterface } from "./interfaces.js";
import { type Markup, markupName, markupText, quoted, type Tag } from "./markup.js";

/** The members that are read, of every type of node. `nodeType` says which ones a node has. */
interface DomNode {
  nodeType: number;
  childNodes: Iterable<DomNode>;
  data: string;
  name: string;
  value: string;
  target: string;
  publicId: string;
  systemId: string;
  host?: DomNode;
  mode?: string;
  prefix: string | null;
  localName: string;
  namespaceURI: string | null;
  attributes: ArrayLike<DomNode>;
  shadowRoot: DomNode | null;
  ownerDocument: { activeElement: unknown };
  content: DomNode;
  textContent: string;
  type: string;
  checked: boolean;
  selected: boolean;
  indeterminate: boolean;
  files: ArrayLike<unknown> | null;
  validity?: { customError: boolean };
  validationMessage: string;
  getAttribute(name: string): string | null;
}

interface View {
  place: Place;
  isVisibleOnly: boolean;
}

const SCOPE_MARK = /^(data-v-[\da-f]{8}|svelte-[\da-z]{5,7})$/;
const NODE = { element: 1, attribute: 2, text: 3, cdata: 4, instruction: 7, comment: 8, document: 9, doctype: 10 };
const HTML = "http://www.w3.org/1999/xhtml";
const NAMESPACE_OF_TAG = new Map([
  ["svg", "http://www.w3.org/2000/svg"],
  ["math", "http://www.w3.org/1998/Math/MathML"],
]);
const NAMESPACE_OF_PREFIX = new Map([
  ["xlink", "http://www.w3.org/1999/xlink"],
  ["xml", "http://www.w3.org/XML/1998/namespace"],
  ["xmlns", "http://www.w3.org/2000/xmlns/"],
]);

const node: WebInterface<DomNode> = {
  name: "Node",
  members: ["nodeType", "childNodes", "ownerDocument", "cloneNode", "compareDocumentPosition"],
  read: (value, place) => markupText(markupOf(value, HTML, { place, isVisibleOnly: false }), "html"),
};

function listNamed(name: string): WebInterface<ArrayLike<unknown>> {
  return {
    name,
    members: ["item", "length", ...(name === "NodeList" ? ["forEach"] : [])],
    read: (list) => ({ ...listContents(Array.from(list)), fields: Object.keys(list) }),
  };
}

export const DOM_INTERFACES: readonly WebInterface[] = [node, listNamed("NodeList"), listNamed("HTMLCollection")];

export function isNode(value: object): boolean {
  return node.members.every((key) => key in value);
}

/** What a user could tell of a node. Comments, the order of classes and the marks of scoped styles are a framework's. */
export function visibleMarkup(root: object, place: Place): string {
  return markupText(markupOf(root as DomNode, HTML, { place, isVisibleOnly: true }), "html");
}

/** `namespace` is the one that a parser would give to an element in this place. */
function markupOf(node: DomNode, namespace: string | null, view: View): Markup {
  const container = (name: string, ...attributes: string[]): Tag => ({
    name,
    attributes,
    children: () => childrenOf(node, namespace, view),
  });
  switch (node.nodeType) {
    case NODE.element:
      return elementTag(node, namespace, view);
    case NODE.attribute:
      return `#attribute ${attributeText(node)}`;
    case NODE.text:
      return `#text ${quoted(node.data)}`;
    case NODE.cdata:
      return `<![CDATA[${quoted(node.data)}]]>`;
    case NODE.instruction:
      return `<?${markupName(node.target)} ${quoted(node.data)}?>`;
    case NODE.comment:
      return `<!--${quoted(node.data)}-->`;
    case NODE.doctype: {
      const ids = node.publicId || node.systemId ? ` ${literal(node.publicId)} ${literal(node.systemId)}` : "";
      return `<!DOCTYPE ${markupName(node.name)}${ids}>`;
    }
    case NODE.document:
      return container("#document");
    default:
      return node.host && node.mode ? container("#shadow-root", `mode=${literal(node.mode)}`) : container("#fragment");
  }
}

/** Where one text node ends and the next begins does not show on a page, so a run of them is one text. */
function childrenOf(parent: DomNode, namespace: string | null, view: View): Markup[] {
  const children: Markup[] = [];
  let text = "";
  const endText = (): void => {
    if (text) children.push(quoted(text));
    text = "";
  };
  for (const child of parent.childNodes) {
    if (child.nodeType === NODE.text) text += child.data;
    else if (child.nodeType !== NODE.comment || !view.isVisibleOnly) {
      endText();
      children.push(markupOf(child, namespace, view));
    }
  }
  endText();
  return children;
}

function elementTag(element: DomNode, outer: string | null, view: View): Tag {
  const { prefix, localName, namespaceURI, shadowRoot } = element;
  const isUsualNamespace = namespaceURI === (NAMESPACE_OF_TAG.get(localName) ?? outer);
  const state = Object.entries({
    ...(!isUsualNamespace && { namespaceURI }),
    ...formState(element),
    ...customState(element),
    ...(view.place.rules > 2 && !view.isVisibleOnly && hasFocus(element) && { focused: true }),
  });
  const inner = localName === "foreignObject" ? HTML : namespaceURI;
  const isTemplate = localName === "template" && namespaceURI === HTML;
  return {
    name: markupName(prefix ? `${prefix}:${localName}` : localName),
    attributes: [
      ...(view.isVisibleOnly ? visibleAttributes(element) : Array.from(element.attributes, attributeText)).sort(),
      ...state.map(([key, value]) => `.${markupName(key)}=${view.place.print(value, stepsTo("state", key))}`),
    ],
    children: () => [
      ...(shadowRoot ? [markupOf(shadowRoot, inner, view)] : []),
      ...(isTemplate
        ? [{ name: "#content", attributes: [], children: () => childrenOf(element.content, inner, view) }]
        : []),
      ...childrenOf(element, inner, view),
    ],
  };
}

function visibleAttributes({ attributes }: DomNode): string[] {
  return Array.from(attributes).flatMap(({ name, namespaceURI, value }) => {
    if (name !== "class") return SCOPE_MARK.test(name) ? [] : attributeText({ name, namespaceURI, value });
    const classes = value.split(/\s+/).filter((each) => each && !SCOPE_MARK.test(each));
    return classes.length > 0 ? attributeText({ name, namespaceURI, value: classes.sort().join(" ") }) : [];
  });
}

function attributeText({ name, namespaceURI, value }: Pick<DomNode, "name" | "namespaceURI" | "value">): string {
  const usual = NAMESPACE_OF_PREFIX.get(name.split(":")[0] ?? "") ?? null;
  const namespace = namespaceURI === usual ? "" : `(${literal(namespaceURI)})`;
  return `${markupName(name)}${namespace}=${quoted(value)}`;
}

/** What a control holds now, where that is not what its markup says. */
function formState(element: DomNode): Record<string, unknown> {
  const state: Record<string, unknown> = {};
  const compare = (key: keyof DomNode, initial: unknown): void => {
    if (element[key] !== initial) state[key] = element[key];
  };
  if (element.namespaceURI !== HTML) return state;
  if (element.localName === "input") {
    compare("value", element.getAttribute("value") ?? (["checkbox", "radio"].includes(element.type) ? "on" : ""));
    compare("checked", element.getAttribute("checked") !== null);
    compare("indeterminate", false);
    if (element.files?.length) state.files = Array.from(element.files);
  }
  if (element.localName === "textarea") compare("value", element.textContent);
  if (element.localName === "option") compare("selected", element.getAttribute("selected") !== null);
  if (element.validity?.customError) compare("validationMessage", "");
  return state;
}

/** The body stands in while nothing has the focus. */
function hasFocus(element: DomNode): boolean {
  return element.localName !== "body" && element.ownerDocument.activeElement === element;
}

/** A custom element's public fields. On other elements, own properties are a framework's bookkeeping. */
function customState(element: DomNode): Record<string, unknown> {
  const keys = element.localName.includes("-") ? Object.keys(element).filter((key) => !key.startsWith("_")) : [];
  return Object.fromEntries(keys.sort().map((key) => [key, Reflect.get(element, key)]));
}
