/** Tokens, and their price in USD. `input` counts only what was neither read from a cache nor written to one. */
export interface Usage {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
  /** Absent when it is not known. */
  cost?: number | undefined;
}

export const NO_USAGE: Usage = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

export function tokensOf({ input, output, cacheRead, cacheWrite }: Usage): number {
  return input + output + cacheRead + cacheWrite;
}

/** A sum has a cost only if every token in it has one. */
export function sumOf(parts: readonly Usage[]): Usage {
  const total = (field: keyof Usage): number => parts.reduce((sum, part) => sum + (part[field] ?? 0), 0);
  const unpriced = parts.filter(({ cost }) => cost === undefined);
  const priced = unpriced.length < parts.length && unpriced.every((part) => tokensOf(part) === 0);
  return {
    input: total("input"),
    output: total("output"),
    cacheRead: total("cacheRead"),
    cacheWrite: total("cacheWrite"),
    ...(priced && { cost: Number(total("cost").toFixed(10)) }),
  };
}

/** What a running total has grown by. A total that fell has started again from nothing. */
export function growthOf(now: Usage, before: Usage): Usage {
  if (tokensOf(now) < tokensOf(before)) return now;
  const grown = (field: keyof Usage): number => Math.max(0, (now[field] ?? 0) - (before[field] ?? 0));
  return {
    input: grown("input"),
    output: grown("output"),
    cacheRead: grown("cacheRead"),
    cacheWrite: grown("cacheWrite"),
    ...(now.cost !== undefined && { cost: grown("cost") }),
  };
}

/** USD per million tokens. */
export interface Price {
  input: number;
  output: number;
}

/** A price of two numbers knows no discount, so cached tokens cost as much as any other input. */
export function costAt(price: Price, usage: Usage): number {
  return ((tokensOf(usage) - usage.output) * price.input + usage.output * price.output) / 1e6;
}
