// The files that some SQL has SQLite open.

/** Comments, quoted text and names, parameters, words, and any other sign. */
const TOKEN = /--.*|\/\*[\s\S]*?(?:\*\/|$)|'(?:[^']|'')*'|"(?:[^"]|"")*"|`[^`]*`|\[[^\]]*\]|[?:@$]?\w+|\S/g;

/** What says where a file is: its path, the statement's parameters, or an expression that only SQLite can work out. */
type FileName = { path: string } | "parameter" | "computed";

export function filesNamedIn(sql: string): FileName[] {
  if (!/attach|vacuum|_directory/i.test(sql)) return [];
  const statements: string[][] = [[]];
  for (const token of sql.match(TOKEN) ?? []) {
    if (token === ";") statements.push([]);
    else if (!/^(--|\/\*)/.test(token)) statements.at(-1)?.push(token);
  }
  return statements.flatMap((tokens): FileName[] => {
    const [name, ...more] = (nameIn(tokens) ?? []).filter((token) => !/^[()=]$/.test(token));
    if (name === undefined) return [];
    if (more.length > 0) return ["computed"];
    if (/^['"]/.test(name)) return [{ path: name.slice(1, -1).replaceAll(name.charAt(0).repeat(2), name.charAt(0)) }];
    return [/^[?:@$]/.test(name) ? "parameter" : "computed"];
  });
}

function nameIn(tokens: readonly string[]): string[] | undefined {
  const words = tokens.map((token) => token.toUpperCase());
  const after = (at: number): string[] | undefined => (at < 0 ? undefined : tokens.slice(at + 1));
  if (words[0] === "ATTACH") return tokens.slice(words[1] === "DATABASE" ? 2 : 1, words.lastIndexOf("AS"));
  if (words[0] === "VACUUM") return after(words.indexOf("INTO"));
  return words[0] === "PRAGMA" ? after(words.findIndex((word) => word.includes("_STORE_DIRECTORY"))) : undefined;
}
