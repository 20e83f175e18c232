/** Adds an item to the list under a key. */
export function append<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}

/** At most so many items, at even distances. */
export function evenSample<Item>(items: readonly Item[], most: number): Item[] {
  const stride = Math.ceil(items.length / most);
  return items.filter((_, at) => at % stride === 0);
}

/** The list with one item at a time replaced by each of its variants. */
export function* withItemVaried<Item>(
  items: readonly Item[],
  variantsOf: (item: Item) => Iterable<Item>,
): Generator<Item[]> {
  for (const [at, item] of items.entries()) for (const variant of variantsOf(item)) yield items.with(at, variant);
}
