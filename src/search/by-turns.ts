/** Every group's first item comes before any group's second, and so on. Within a turn, the items keep their order. */
export function byTurns<Item>(items: readonly Item[], groupOf: (item: Item) => string): Item[] {
  const counts = new Map<string, number>();
  const ranked = items.map((item) => {
    const group = groupOf(item);
    const turn = counts.get(group) ?? 0;
    counts.set(group, turn + 1);
    return { item, turn };
  });
  return ranked.sort((a, b) => a.turn - b.turn).map(({ item }) => item);
}
