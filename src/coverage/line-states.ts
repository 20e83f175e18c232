export const STATES = ["executed", "load_only", "not_executed"] as const;
export type LineState = (typeof STATES)[number];

/** A file's counted lines, in order. */
export type LineStates = ReadonlyMap<number, LineState>;

/** So many lines that are not counted, such as a blank one and a closing brace, do not break a range. */
const BRIDGED = 2;

export function nameOf(state: string): string {
  return state === "load_only" ? "load-only" : state.replace("_", " ");
}

/** Such as `2 load-only`, for each of these states that has any line. */
export function tallyOf(counts: Readonly<Record<LineState, number>>, states: readonly LineState[]): string[] {
  return states.filter((state) => counts[state] > 0).map((state) => `${counts[state]} ${nameOf(state)}`);
}

/** Such as `src/a.js:3-5`, for the lines of one state. */
export function rangesOf(files: Readonly<Record<string, Record<LineState, number[]>>>, state: LineState): string[] {
  return Object.entries(files).flatMap(([path, lines]) => {
    const counted = new Set(Object.values(lines).flat());
    const ranges: [first: number, last: number][] = [];
    for (const line of lines[state]) {
      const last = ranges.at(-1);
      const gap = last ? line - last[1] - 1 : Infinity;
      const isBridged = gap <= BRIDGED && Array.from({ length: gap }).every((_, at) => !counted.has(line - 1 - at));
      if (last && isBridged) last[1] = line;
      else ranges.push([line, line]);
    }
    return ranges.map(([first, last]) => `${path}:${first}${first === last ? "" : `-${last}`}`);
  });
}
