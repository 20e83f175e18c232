// The project's own serializers, which are plugins of pretty-format, as in Vitest and Jest.

import { isObject } from "./literals.js";
import { type PathStep, stepsTo } from "./path.js";
import type { Place, Reader } from "./shape.js";

type Printer = (part: unknown, config: object, indentation: string) => string;

export type Serializer = { test(value: unknown): boolean } & (
  | {
      serialize(
        value: unknown,
        config: object,
        indentation: string,
        depth: number,
        refs: unknown[],
        printer: Printer,
      ): string;
    }
  | {
      print(
        value: unknown,
        print: (part: unknown) => string,
        indent: (text: string) => string,
        options: object,
        colors: object,
      ): string;
    }
);

const NO_COLOR = { open: "", close: "" };
/** What a plugin is told of the printer. These are the settings of a snapshot. */
const CONFIG = {
  callToJSON: true,
  compareKeys: undefined,
  colors: { comment: NO_COLOR, content: NO_COLOR, prop: NO_COLOR, tag: NO_COLOR, value: NO_COLOR },
  escapeRegex: true,
  escapeString: false,
  indent: "  ",
  maxDepth: Number.POSITIVE_INFINITY,
  maxWidth: Number.POSITIVE_INFINITY,
  min: false,
  printBasicPrototype: false,
  printFunctionName: false,
  printShadowRoot: true,
  spacingInner: "\n",
  spacingOuter: "\n",
};

export function readerOf(serializers: readonly Serializer[]): Reader<unknown> | undefined {
  if (serializers.length === 0) return undefined;
  return (value, place) => {
    const serializer = serializers.find((candidate) => candidate.test(value));
    if (!serializer) return undefined;
    const text: unknown = textBy(serializer, serializers, value, place);
    if (typeof text !== "string") throw new TypeError(`its serializer returned ${typeof text}, not a string`);
    return text;
  };
}

function textBy(serializer: Serializer, plugins: readonly Serializer[], value: unknown, place: Place): string {
  const print = (part: unknown): string => place.print(part, stepsToPart(value, part));
  if ("serialize" in serializer) {
    const printer: Printer = (part, _, indentation = "") => print(part).replaceAll("\n", `\n${indentation}`);
    return serializer.serialize(value, { ...CONFIG, plugins }, "", 0, [], printer);
  }
  const indent = (text: string): string => text.replace(/^/gm, CONFIG.indent);
  const options = { edgeSpacing: "\n", min: false, spacing: "\n" };
  return serializer.print(value, print, indent, options, CONFIG.colors);
}

/** A serializer does not say where a part is from. One that is no field stands for the value, as with `toJSON`. */
function stepsToPart(value: unknown, part: unknown): PathStep[] {
  if (!isObject(value) || !isObject(part)) return [];
  const key = Object.keys(value).find((name) => Object.getOwnPropertyDescriptor(value, name)?.value === part);
  return key === undefined ? [] : stepsTo(key);
}
