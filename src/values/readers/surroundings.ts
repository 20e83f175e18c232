import type { Reader } from "../shape.js";

/** The global object and the parts of it that differ on every run. A value may refer to them, but they are not its state. */
export const readSurroundings: Reader = (value, { isRoot }) => {
  if (isRoot) return undefined;
  if (value === globalThis) return "<globalThis>";
  if (value === process) return "<process>";
  if (value === console) return "<console>";
  // This one loads on first use, so only an object that could be it earns the look-up.
  return "timeOrigin" in value && value === performance ? "<performance>" : undefined;
};
