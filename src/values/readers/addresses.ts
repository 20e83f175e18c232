// `URL` and `URLSearchParams`, which a simulated browser replaces with classes of its own.

import { pairs } from "../collections.js";
import { literal } from "../literals.js";
import type { WebInterface } from "./interfaces.js";

const url: WebInterface<URL> = {
  name: "URL",
  members: ["href", "origin", "searchParams", "toJSON"],
  read: (value) => ({ argument: literal(value.href) }),
};

const searchParams: WebInterface<URLSearchParams> = {
  name: "URLSearchParams",
  members: ["append", "getAll", "entries", "sort"],
  read: (value) => ({ entries: pairs([...value.entries()]) }),
};

export const ADDRESS_INTERFACES: readonly WebInterface[] = [url, searchParams];
