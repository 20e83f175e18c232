import type { RulesVersion } from "../model/rules.js";
import type { PathStep } from "./path.js";

/** A value inside an object, with the text that stands before and after it. */
export interface Member {
  step: PathStep;
  label: string;
  /** Called only when the value is not masked. */
  read: () => unknown;
  /** Replaces the closing comma, after a Map's key. */
  suffix?: string;
}

/** A bare string is a finished line, such as a row of bytes. */
export type Entry = Member | string;

/** What an object holds besides ordinary properties. */
export interface Contents {
  /** Printed in parentheses after the class name. */
  argument?: string;
  /** Printed in square brackets instead of braces. */
  isList?: boolean;
  entries?: Iterable<Entry>;
  /** The own keys that the rest does not account for, when that is not all of them. */
  extraKeys?: () => (string | symbol)[];
}

/** One object, ready to print. */
export interface Shape {
  open: string;
  close: string;
  /** The whole text, should there be no entries. */
  empty: string;
  entries: Iterator<Entry>;
  /** It belongs to a class, so whoever wrote the probe cannot choose what is in it. */
  isInstance?: boolean;
}

/** How the objects of one value are read. */
export interface Reading {
  sortKeys: boolean;
  rules: RulesVersion;
}

/** Where a value stands in the whole, and what the writer offers for its parts. */
export interface Place extends Reading {
  readonly isRoot: boolean;
  readonly isInsideInstance: boolean;
  /** The text of a part, with no indentation and no final newline. `steps` lead to it from here, for masks. */
  print(part: unknown, steps: readonly PathStep[]): string;
  /** Stands for a part that has to be awaited, such as a body. */
  later(part: Promise<unknown>): Verbatim;
  /** Notes what could not be frozen whole. The phrase completes "vise froze …". */
  noteBlindSpot(phrase: string): void;
}

/** Gives a value's shape, or its finished text of one or more lines, or undefined for a value that it does not know. */
export type Reader<Value = object> = (value: Value, place: Place) => Shape | string | undefined;

/** Text that is written as it is, where a value would stand. */
export class Verbatim {
  readonly #text: string;

  constructor(text: string) {
    this.#text = text;
  }

  /** Unlike `instanceof`, this sets off no trap of a proxy. */
  static textOf(value: object): string | undefined {
    return #text in value ? value.#text : undefined;
  }
}

/** `name(argument) { …entries }`, after any note on the object's integrity. */
export function shapeOf(name: string, { argument, isList, entries = [] }: Contents, note = ""): Shape {
  const title = name + (argument === undefined ? "" : `(${argument})`);
  const head = note + (title && `${title} `);
  const [open, close] = isList ? [`${head}[`, "]"] : [`${head}{`, "}"];
  const empty = argument === undefined || isList ? open + close : head.trimEnd();
  return { open, close, empty, entries: entries[Symbol.iterator]() };
}

export function integrity(value: object): string {
  if (Object.isExtensible(value)) return "";
  if (Object.isFrozen(value)) return "(frozen) ";
  return Object.isSealed(value) ? "(sealed) " : "(not extensible) ";
}

export function* joined(...parts: Iterable<Entry>[]): Iterable<Entry> {
  for (const part of parts) yield* part;
}
