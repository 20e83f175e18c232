export type KeyPath = readonly (string | number)[];

// Strings and comments come first, so that a bracket or an equals sign inside one is passed over.
const TOKEN = /"""(?:\\.|[^\\])*?"{3,5}|'''.*?'{3,5}|"(?:\\.|[^"\\\n])*"|'[^'\n]*'|#[^\n]*|[\w-]+|[[\]{}=,\n]/gs;

/**
 * Finds the line of a key in valid TOML, which the parser does not tell. A key that is not written gives the line
 * of the nearest table around it.
 */
export function lineFinder(toml: string): (path: KeyPath) => number {
  const lines = new Map<string, number>();
  for (const { path, line } of keysOf(toml)) {
    for (let length = 1; length <= path.length; length++) {
      const name = path.slice(0, length).join("\0");
      if (!lines.has(name)) lines.set(name, line);
    }
  }
  const find = (path: KeyPath): number => lines.get(path.join("\0")) ?? (path.length ? find(path.slice(0, -1)) : 1);
  return find;
}

/** An open `{` or `[`. A list counts its items. */
interface Nesting {
  path: KeyPath;
  index?: number;
}

function* keysOf(toml: string): Generator<{ path: KeyPath; line: number }> {
  const lastIndex = new Map<string, number>();
  const open: Nesting[] = [];
  let table: KeyPath = [];
  let key: KeyPath = [];
  let words: string[] = [];
  let headerBrackets = 0;
  let inValue = false;
  let line = 1;

  for (const [token] of toml.matchAll(TOKEN)) {
    const inside = open.at(-1);
    if (token === "\n") {
      if (!inside) inValue = false;
      words = [];
    } else if (token === "=") {
      key = [...(inside?.path ?? table), ...words];
      inValue = true;
      yield { path: key, line };
    } else if (token === "[" && !inValue) {
      headerBrackets++;
    } else if (token === "]" && !inValue) {
      if (headerBrackets === 0) continue;
      const name = words.join("\0");
      if (headerBrackets === 2) lastIndex.set(name, (lastIndex.get(name) ?? -1) + 1);
      table = words.flatMap((word, depth) => {
        const index = lastIndex.get(words.slice(0, depth + 1).join("\0"));
        return index === undefined ? [word] : [word, index];
      });
      headerBrackets = 0;
      yield { path: table, line };
    } else if (token === "[" || token === "{") {
      const path = inside?.index === undefined ? key : [...inside.path, inside.index];
      open.push(token === "[" ? { path, index: 0 } : { path });
      words = [];
      yield { path, line };
    } else if (token === "]" || token === "}") {
      open.pop();
    } else if (token === ",") {
      if (inside?.index !== undefined) inside.index++;
      words = [];
    } else if (!token.startsWith("#")) {
      words.push(token.replace(/^["']|["']$/g, ""));
    }
    line += token.split("\n").length - 1;
  }
}
