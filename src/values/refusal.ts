export const MAX_BYTES = 64 * 1024 * 1024;
export const MAX_LEVELS = 1000;

/** A value that cannot be written down whole. The message gives its path and the reason. */
export class Unserializable extends Error {
  override readonly name = "Unserializable";

  constructor(path: string, reason: string) {
    super(`${path} ${reason}`);
  }
}

/** A refusal on its way up to the writer, which knows the path. The message completes "<path> …". */
export class ValueRefusal extends Error {}

export function opaque(what: string, remedy = "return the plain data you want to freeze"): ValueRefusal {
  return new ValueRefusal(`is ${what}, whose state vise cannot see; ${remedy}`);
}

export function tooLarge(): ValueRefusal {
  return new ValueRefusal("takes the value past the limit of 64 MiB; freeze a part of it, or a hash");
}

export function tooDeep(): ValueRefusal {
  return new ValueRefusal("is nested past the limit of 1,000 levels; flatten the value");
}
