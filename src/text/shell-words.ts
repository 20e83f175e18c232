const WORD = /(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s;&|<>()'"\\])+/g;

/** The words of a shell command, unquoted. Good enough to find the paths it names; never used to run anything. */
export function shellWords(command: string): string[] {
  return (command.match(WORD) ?? []).map((word) => word.replace(/'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)/g, "$1$2$3"));
}

/** Text as exactly one shell word. */
export function shellWord(text: string): string {
  return /^[\w@%+:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
