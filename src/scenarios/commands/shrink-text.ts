const UNITS = [/.*\n|.+/gu, /\s*\S+|\s+/gu, /./gsu];

/** Cuts lines, then words, then characters. It asks about one text at a time, since each answer costs two processes. */
export async function shrinkText(
  start: string,
  holds: (text: string) => Promise<boolean>,
  isSpent: () => boolean,
): Promise<string> {
  const tried = new Set([start]);
  let best = start;
  const adopt = async (text: string): Promise<boolean> => {
    if (tried.has(text)) return false;
    tried.add(text);
    if (!(await holds(text))) return false;
    best = text;
    return true;
  };
  for (const unit of UNITS) {
    // A text of one repeated letter has few distinct cuts, which matters where its length is the cause.
    if (unit === UNITS.at(-1) && !isSpent()) await adopt(best.replace(/\p{L}/gu, "a"));
    let pieces: string[] = best.match(unit) ?? [];
    for (let size = pieces.length; size > 0; size = size === 1 ? 0 : Math.ceil(size / 2)) {
      for (let at = 0; at < pieces.length && !isSpent(); ) {
        const rest = pieces.toSpliced(at, size);
        if (await adopt(rest.join(""))) pieces = rest;
        else at += size;
      }
    }
  }
  return best;
}
