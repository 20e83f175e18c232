// React elements as JSX.

import { isIdentifier, isObject, literal } from "../literals.js";
import type { Place, Reader } from "../shape.js";
import { type Markup, markupName, markupText, quoted, type Tag } from "./markup.js";

interface ReactElement {
  type: unknown;
  props: Record<string, unknown>;
}

const ELEMENT_MARKS: readonly unknown[] = [Symbol.for("react.transitional.element"), Symbol.for("react.element")];
const ELEMENT_KEY = /^(\$\$typeof|type|key|ref|props|_owner|_store|_self|_source|_debug\w+)$/;

export const readJsx: Reader = (value, place) =>
  isElement(value) ? `JSX ${markupText(tagOf(value, place), "jsx")}` : undefined;

/** An object that holds anything that JSX would not show is left to be read as data. */
function isElement(value: unknown): value is ReactElement {
  if (!isObject(value) || !Object.hasOwn(value, "$$typeof")) return false;
  const props = field(value, "props");
  return (
    ELEMENT_MARKS.includes(field(value, "$$typeof")) &&
    Reflect.ownKeys(value).every((key) => typeof key === "string" && ELEMENT_KEY.test(key)) &&
    isObject(props) &&
    Object.getOwnPropertySymbols(props).length === 0
  );
}

/** React's getters warn of deprecation when they are read, and hold nothing that its fields do not. */
function field(owner: unknown, key: string): unknown {
  return Object.getOwnPropertyDescriptor(Object(owner), key)?.value;
}

function tagOf(element: ReactElement, place: Place): Tag {
  const { children, ...props } = element.props;
  // Before React 19, `ref` is on the element and not among its props.
  const special = ["key", "ref"].flatMap((key) =>
    field(element, key) == null ? [] : [[key, field(element, key)] as const],
  );
  const attributes = [
    ...special,
    ...Object.keys(props)
      .sort()
      .map((key) => [key, props[key]] as const),
  ];
  return {
    name: typeText(element.type, place),
    attributes: attributes.map(([key, value]) => `${markupName(key)}=${expression(value, place)}`),
    children: () => {
      if (!Object.hasOwn(element.props, "children")) return [];
      // A component can tell one child from a list of one, so only a longer list is spread.
      const all = Array.isArray(children) && children.length > 1 ? children : [children];
      return Array.from(all, (child): Markup => (isElement(child) ? tagOf(child, place) : expression(child, place)));
    },
  };
}

function expression(value: unknown, place: Place): string {
  const text = place.print(value);
  return typeof value === "string" && text === quoted(value) ? text : `{${text}}`;
}

function typeText(type: unknown, place: Place): string {
  if (typeof type === "string") return /^[a-z][\w:-]*$/.test(type) ? type : literal(type);
  const builtin = reactName(type);
  if (builtin) return `React.${builtin}`;
  const { displayName } = Object(type);
  if (typeof type === "function") {
    place.noteBlindSpot("a React component by its name only");
    return componentName(displayName ?? field(type, "name"));
  }
  const inner = (key: string): string => (displayName ? componentName(displayName) : typeText(field(type, key), place));
  const context = (owner: unknown): string => {
    place.noteBlindSpot("a React context by its name only");
    return componentName(field(owner, "displayName") ?? "Context");
  };
  switch (reactName(field(type, "$$typeof"))) {
    case "Memo":
      return `memo(${inner("type")})`;
    case "ForwardRef":
      return `forwardRef(${inner("render")})`;
    case "Lazy":
      place.noteBlindSpot("a lazy React component only as being there");
      return "lazy()";
    case "Provider":
      return `${context(field(type, "_context"))}.Provider`;
    case "Consumer":
      return `${context(field(type, "_context"))}.Consumer`;
    case "Context":
      // React 18 has a provider of its own, and uses the context to consume. React 19 does the reverse.
      return field(type, "_context") ? `${context(field(type, "_context"))}.Consumer` : `${context(type)}.Provider`;
    default:
      return `{${place.print(type)}}`;
  }
}

/** `StrictMode`, for the symbol `react.strict_mode`. */
function reactName(mark: unknown): string | undefined {
  const name = typeof mark === "symbol" ? Symbol.keyFor(mark)?.match(/^react\.([a-z_]+)$/)?.[1] : undefined;
  return name?.replace(/(?:^|_)([a-z])/g, (_, letter: string) => letter.toUpperCase());
}

/** Only a capital tells a component from a tag of HTML, so any other name is marked. */
function componentName(name: unknown): string {
  const text = typeof name === "string" ? name : "";
  return /^[A-Z]/.test(text) && isIdentifier(text) ? text : `component(${literal(text)})`;
}
