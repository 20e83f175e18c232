// Reads shell text far enough to see what it runs and which paths it names. Nothing is expanded, and nothing that is
// read here is ever run. Time is linear in the text, which may come from an agent.

export interface SimpleCommand {
  words: string[];
  /** The files after `<`. */
  inputs: string[];
  /** The files after `>` and its like. */
  outputs: string[];
}

interface ShellToken {
  kind: "word" | "redirect" | "separator";
  text: string;
}

const BLANK_OR_COMMENT = /\s|\\\n|#[^\n]*/y;
const REDIRECT = /\d*(?:&>>?|>[>|&]?|<<[<-]?|<&?)/y;
const SEPARATOR = /[;&|\n()`]/y;
const UNQUOTED = /[^\s;&|<>()`'"\\]+/y;
/** The marker is any shell word, such as `END-OF-TEXT` or `'the end'`. */
const HERE_DOCUMENT = /(?<!<)<<-?[ \t]*((?:[^\s;&|<>()`'"\\]|\\.|'[^'\n]{0,200}'|"[^"\n]{0,200}"){1,200})/g;

/** Text as exactly one shell word. */
export function shellWord(text: string): string {
  return /^[\w@%+:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** Every word of a script, unquoted, with those of its redirections and here-documents. */
export function shellWords(script: string): string[] {
  return [...new Tokenizer(script)].flatMap(({ kind, text }) => (kind === "word" ? text : []));
}

/** The commands of a script in order, and its parentheses, which bound what a `cd` affects. */
export function shellSteps(script: string): (SimpleCommand | "(" | ")")[] {
  const steps: (SimpleCommand | "(" | ")")[] = [];
  let command: SimpleCommand | undefined;
  let redirect = "";
  for (const { kind, text } of new Tokenizer(withoutHereDocuments(script))) {
    if (kind === "separator") {
      if (text === "(" || text === ")") steps.push(text);
      command = undefined;
    } else if (kind === "word") {
      if (!command) {
        command = { words: [], inputs: [], outputs: [] };
        steps.push(command);
      }
      const isDescriptor = redirect.endsWith("&") && /^[\d-]$/.test(text);
      if (!redirect) command.words.push(text);
      else if (/^\d*<$/.test(redirect)) command.inputs.push(text);
      else if (redirect.includes(">") && !isDescriptor) command.outputs.push(text);
    }
    redirect = kind === "redirect" ? text : "";
  }
  return steps;
}

export function simpleCommands(script: string): SimpleCommand[] {
  return shellSteps(script).filter((step) => typeof step !== "string");
}

/** This comes before quotes are read, since `"$(cat <<EOF` opens one inside them. A `<<` without an end is a shift. */
function withoutHereDocuments(script: string): string {
  const lines = script.split("\n");
  const unindented = lines.map((line) => line.replace(/^\t+/, ""));
  const lastLineOf = new Map(unindented.map((line, at) => [line, at]));
  const kept: string[] = [];
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? "";
    kept.push(line);
    for (const [, marker = ""] of line.matchAll(HERE_DOCUMENT)) {
      const [end = marker] = shellWords(marker);
      if ((lastLineOf.get(end) ?? 0) > at) at = unindented.indexOf(end, at + 1);
    }
  }
  return kept.join("\n");
}

class Tokenizer {
  #at = 0;
  /** The quotes that were sought in vain. Seeking one again would take quadratic time. */
  readonly #unclosed = new Set<string>();

  constructor(readonly script: string) {}

  *[Symbol.iterator](): Generator<ShellToken> {
    while (this.#at < this.script.length) {
      const token = this.#operator("redirect", REDIRECT) ?? this.#operator("separator", SEPARATOR);
      if (token) yield token;
      else if (this.#take(BLANK_OR_COMMENT) === undefined) yield { kind: "word", text: this.#word() };
    }
  }

  #operator(kind: ShellToken["kind"], pattern: RegExp): ShellToken | undefined {
    const text = this.#take(pattern);
    return text === undefined ? undefined : { kind, text };
  }

  #word(): string {
    let word = "";
    for (let piece = this.#piece(); piece !== undefined; piece = this.#piece()) word += piece;
    return word;
  }

  #piece(): string | undefined {
    const first = this.script[this.#at];
    if (first === "'" || first === '"') return this.#quoted(first);
    if (first !== "\\") return this.#take(UNQUOTED);
    this.#at += 2;
    return this.script.slice(this.#at - 1, this.#at).replace("\n", "");
  }

  /** A quote that is never closed is passed over, so that it hides nothing after it. */
  #quoted(quote: string): string {
    const { script } = this;
    const start = ++this.#at;
    if (this.#unclosed.has(quote)) return "";
    let end = start;
    while (end < script.length && script[end] !== quote) end += quote === '"' && script[end] === "\\" ? 2 : 1;
    if (end >= script.length) {
      this.#unclosed.add(quote);
      return "";
    }
    this.#at = end + 1;
    const text = script.slice(start, end);
    return quote === "'" ? text : text.replace(/\\(?:\n|(["$\\`]))/g, "$1");
  }

  #take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.#at;
    const text = pattern.exec(this.script)?.[0];
    this.#at += text?.length ?? 0;
    return text;
  }
}
