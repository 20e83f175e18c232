// The rule of every merge: the side that changed something wins, and two different changes are a conflict.

export interface Sides<Value> {
  base: Value;
  ours: Value;
  theirs: Value;
}

export const CONFLICT = Symbol("conflict");

export function mapSides<From, To>({ base, ours, theirs }: Sides<From>, change: (value: From) => To): Sides<To> {
  return { base: change(base), ours: change(ours), theirs: change(theirs) };
}

export async function readSides<From, To>(
  { base, ours, theirs }: Sides<From>,
  read: (value: From) => Promise<To>,
): Promise<Sides<To>> {
  return { base: await read(base), ours: await read(ours), theirs: await read(theirs) };
}

/** Undefined stands for a side that lacks the thing. */
export function choose<Value>(
  { base, ours, theirs }: Sides<Value | undefined>,
  isSame: (a: Value, b: Value) => boolean,
): Value | undefined | typeof CONFLICT {
  const agree = (a: Value | undefined, b: Value | undefined): boolean =>
    a === undefined || b === undefined ? a === b : isSame(a, b);
  if (agree(ours, theirs) || agree(base, theirs)) return ours;
  return agree(base, ours) ? theirs : CONFLICT;
}
