// React elements as JSX.

import { isIdentifier, isObject, literal } from "../literals.js";
import { stepsTo } from "../path.js";
import type { Place, Reader } from "../shape.js";
import { type Markup, markupName, markupText, quoted, type Tag } from "./markup.js";

interface ReactElement {
  type: unknown;
  props: Record<string, unknown>;
}

/** The keys that lead from the outermost element to a part. */
type Path = (string | number)[];

const ELEMENT_MARKS: readonly unknown[] = [Symbol.for("react.transitional.element"), Symbol.for("react.element")];
const ELEMENT_KEY = /^(\$\$typeof|type|key|ref|props|_owner|_store|_self|_source|_debug\w+)$/;

export const readJsx: Reader = (value, place) =>
  isElement(value) ? `JSX ${markupText(tagOf(value, [], place), "jsx")}` : undefined;

/** An object that holds anything that JSX would not show is left to be read as data. */
export function isElement(value: unknown): value is ReactElement {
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

function tagOf(element: ReactElement, path: Path, place: Place): Tag {
  const { children, ...props } = element.props;
  // Before React 19, `ref` is on the element and not among its props.
  const special = ["key", "ref"].flatMap((key) =>
    field(element, key) == null ? [] : [attribute(key, field(element, key), [...path, key], place)],
  );
  const attributes = [
    ...special,
    ...Object.keys(props)
      .sort()
      .map((key) => attribute(key, props[key], [...path, "props", key], place)),
  ];
  return {
    name: typeText(element.type, [...path, "type"], place),
    attributes,
    children: () => {
      if (!Object.hasOwn(element.props, "children")) return [];
      // A component can tell one child from a list of one, so only a longer list is spread.
      const at = [...path, "props", "children"];
      return Array.isArray(children) && children.length > 1
        ? Array.from(children, (child, index) => childMarkup(child, [...at, index], place))
        : [childMarkup(children, at, place)];
    },
  };
}

function childMarkup(child: unknown, path: Path, place: Place): Markup {
  return isElement(child) ? tagOf(child, path, place) : expression(child, path, place);
}

function attribute(name: string, value: unknown, path: Path, place: Place): string {
  return `${markupName(name)}=${expression(value, path, place)}`;
}

function expression(value: unknown, path: Path, place: Place): string {
  const text = place.print(value, stepsTo(...path));
  return typeof value === "string" && text === quoted(value) ? text : `{${text}}`;
}

function typeText(type: unknown, path: Path, place: Place): string {
  if (typeof type === "string") return /^[a-z][\w:-]*$/.test(type) ? type : literal(type);
  const builtin = reactName(type);
  if (builtin) return `React.${builtin}`;
  const { displayName } = Object(type);
  if (typeof type === "function") {
    place.noteBlindSpot("a React component by its name only");
    return componentName(displayName ?? field(type, "name"));
  }
  const inner = (key: string): string =>
    displayName ? componentName(displayName) : typeText(field(type, key), [...path, key], place);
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
      return `{${place.print(type, stepsTo(...path))}}`;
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
