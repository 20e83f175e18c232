/** The known word that is the fewest edits away from a mistyped one. */
export function nearest(word: string, known: Iterable<string>): string | undefined {
  const typed = word.slice(0, 200).toLowerCase();
  let best: { word: string; distance: number } | undefined;
  for (const candidate of known) {
    const distance = editDistance(typed, candidate.toLowerCase());
    if (!best || distance < best.distance) best = { word: candidate, distance };
  }
  return best?.word;
}

function editDistance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, column) => column);
  for (let line = 1; line <= a.length; line++) {
    const above = row;
    row = [line];
    for (let column = 1; column <= b.length; column++) {
      // A replacement costs a removal and an insertion, so "cmd" is not close to every other three-letter key.
      const replace = (above[column - 1] ?? 0) + (a[line - 1] === b[column - 1] ? 0 : 2);
      row.push(Math.min(replace, (above[column] ?? 0) + 1, (row[column - 1] ?? 0) + 1));
    }
  }
  return row[b.length] ?? 0;
}
