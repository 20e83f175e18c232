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

/** What a built-in class holds besides ordinary properties. */
export interface Contents {
  /** Printed in parentheses after the class name. */
  argument?: string;
  /** Printed in square brackets instead of braces. */
  isList?: boolean;
  entries?: Iterable<Entry>;
  /** The own keys that the rest does not account for, when that is not all of them. */
  extraKeys?: () => (string | symbol)[];
}
