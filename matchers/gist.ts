import { stripVTControlCharacters } from "node:util";
import { clip } from "../src/text/phrases.js";

/** The start of an error's message, on one line. */
export function gistOf(message: string): string {
  return clip(stripVTControlCharacters(message).trim().split("\n").slice(0, 3).join(" ").replace(/\s+/g, " "), 300);
}
