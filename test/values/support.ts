import { serialize, Unserializable } from "../../src/values/serialize.js";

export const text = (value, options = {}) => serialize(value, options).bytes.toString();

/** The message with which a value is refused. */
export function refusal(value, options = {}) {
  try {
    serialize(value, options);
  } catch (error) {
    if (error instanceof Unserializable) return error.message;
    throw error;
  }
  throw new Error("the value was accepted");
}

/** On one line, for tables. */
export const flat = (value, options = {}) => text(value, options).replace(/\n */g, " ").trim();
