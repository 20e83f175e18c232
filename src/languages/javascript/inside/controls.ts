// What a person could do next on the page at which a test ends, written down so that a variation can do it.

import { CONTROLS_SUFFIX, type Control } from "../protocol.js";
import { appendLine } from "./log-file.js";
import { withAliases } from "./pins/names.js";
import { plan } from "./plan.js";
import { tests } from "./realms.js";
import { quietly, type Recording } from "./recording.js";

interface Element {
  localName: string;
  textContent: string | null;
  type?: string;
  value?: string;
  disabled?: boolean;
  readOnly?: boolean;
  getAttribute(name: string): string | null;
}

const [MOST_CONTROLS, LONGEST_LABEL] = [40, 30];
const IS_TYPED_INTO = /^(text|textarea|search|email|password|url|tel|number)$/;
const HANDLER = /^on(Click|Key(?:up|down|press))$/i;

export function noteControls({ owner: test }: Recording): void {
  if (!plan.wantsValues) return;
  quietly(() => {
    const counts = new Map<string, number>();
    const elements: Iterable<Element> = Object(tests.realm).document.querySelectorAll("*");
    const controls = [...elements].flatMap((element) => {
      const index = counts.get(element.localName) ?? 0;
      counts.set(element.localName, index + 1);
      return [...eventsOf(element)].map(
        ([event, handler]): Control => ({ test, tag: element.localName, index, event, handler, ...textsOf(element) }),
      );
    });
    for (const control of controls.slice(0, MOST_CONTROLS)) appendLine(CONTROLS_SUFFIX, JSON.stringify(control));
  });
}

/** Each with the name of its handler, where that is known. */
function eventsOf(element: Element): Map<string, string> {
  const events = new Map<string, string>();
  if (element.disabled || element.readOnly) return events;
  if (/^(button|input|textarea|summary)$/.test(element.localName) && element.type !== "hidden")
    events.set(IS_TYPED_INTO.test(element.type ?? "") ? "input" : "click", "");
  // React and Vue keep an element's handlers in an object on it.
  for (const key of Reflect.ownKeys(element)) {
    const holder = Object(Object.getOwnPropertyDescriptor(element, key)?.value);
    for (const name of Object.keys(holder)) {
      const event = HANDLER.exec(name)?.[1]?.toLowerCase();
      const code = event && holder[name];
      if (event && typeof code === "function") events.set(event, String((code.value ?? code).name ?? ""));
    }
  }
  return events;
}

function textsOf(element: Element): Pick<Control, "label" | "value"> {
  const names = ["aria-label", "name", "placeholder"].map((name) => element.getAttribute(name));
  const label = withAliases(names.find(Boolean) ?? element.textContent ?? "");
  const value = String(element.value ?? "");
  return {
    label: label.replace(/\s+/g, " ").trim().slice(0, LONGEST_LABEL),
    value: withAliases(value) === value ? value : "",
  };
}
