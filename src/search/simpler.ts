// The simpler forms of lists and texts. The boldest cuts come first.

const LINES = /.*\n|.+/gu;
const WORDS = /\s*\S+|\s+/gu;
/** A shorter text is cut by its characters alone. */
const LONG_TEXT = 24;

export function* simplerTexts(text: string): Generator<string> {
  if (text.length > LONG_TEXT) {
    for (const unit of [LINES, WORDS]) for (const rest of withoutRanges(text.match(unit) ?? [])) yield rest.join("");
    // A text of one repeated letter has few distinct cuts, which matters where its length is the cause.
    yield text.replace(/\p{L}/gu, "a");
  }
  for (const characters of withoutRanges([...text])) yield characters.join("");
  for (const plain of [/\p{L}{2,}/gu, /["\\]|[^ -~\n]/gu])
    for (const { 0: part, index } of text.matchAll(plain))
      yield `${text.slice(0, index)}a${text.slice(index + part.length)}`;
}

export function* withoutRanges<Item>(items: readonly Item[]): Generator<Item[]> {
  for (let size = items.length; size > 0; size = size > 4 ? Math.ceil(size / 2) : size - 1) {
    const stride = size > 3 ? size : 1;
    const isSameAsLast = (start: number): boolean =>
      start > 0 && items.slice(start - stride, start).every((item, at) => item === items[start - stride + size + at]);
    for (let start = 0; start < items.length; start += stride)
      if (!isSameAsLast(start)) yield items.toSpliced(start, size);
  }
}
