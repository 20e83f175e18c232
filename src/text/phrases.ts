/** "a, b, c +2 more": a list whose length does not depend on the input. */
export function listOf(items: readonly string[], most = 3): string {
  const shown = items.slice(0, most).join(", ");
  return items.length > most ? `${shown} +${items.length - most} more` : shown;
}

export function countOf(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function clip(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most - 1)}…` : text;
}

/** The last lines of some output, where a failing program says why it failed. */
export function tailOf(text: string, lines: number): string[] {
  const trimmed = text.trimEnd();
  if (trimmed === "") return [];
  return trimmed
    .split(/\r?\n/)
    .slice(-lines)
    .map((line) => clip(line, 200));
}

export function signed(delta: number): string {
  return `${delta > 0 ? "+" : ""}${Number(delta.toPrecision(12))}`;
}
