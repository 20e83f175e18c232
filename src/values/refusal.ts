export const MAX_BYTES = 64 * 1024 * 1024;
export const MAX_LEVELS = 1000;
export const MAX_ITEMS = 1_000_000;

/** A value that cannot be written down whole. The message gives its path and the reason. */
export class Unserializable extends Error {
  override readonly name = "Unserializable";

  constructor(path: string, reason: string) {
    super(`${path} ${reason}`);
  }
}

/** A refusal on its way up to the writer, which knows the path. The message completes "<path> …". */
export class ValueRefusal extends Error {}

/** An object that shows nothing of its state. */
export class Opaque extends ValueRefusal {
  constructor(
    readonly what: string,
    remedy: string,
  ) {
    super(`is ${what}, whose state vise cannot see; ${remedy}`);
  }
}

export function opaque(what: string, remedy = "return the plain data you want to freeze"): Opaque {
  return new Opaque(what, remedy);
}

export function endless(): ValueRefusal {
  return new ValueRefusal("yields more than the limit of 1,000,000 items; freeze its first items");
}

export function tooLarge(): ValueRefusal {
  return new ValueRefusal("takes the value past the limit of 64 MiB; freeze a part of it, or a hash");
}

export function tooDeep(): ValueRefusal {
  return new ValueRefusal("is nested past the limit of 1,000 levels; flatten the value");
}
