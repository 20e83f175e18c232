// Errors that V8 worded. Their messages quote the program's own variable names, so a rename changes them.

/** Each matches a whole message. */
const MESSAGES = [
  /.* is not (?:a function|a constructor|defined|(?:async )?iterable)(?: or its return value is not iterable| \(cannot read property .*\))?/,
  /Cannot (?:read|set|create|add|delete|assign to read only) propert(?:y|ies) .*/,
  /Cannot (?:destructure|convert undefined or null|convert object to primitive|use 'in' operator|access '.*' before) ?.*/,
  /Cannot (?:read|write) private member .*|Receiver must be .*|.* called on incompatible receiver .*/,
  /Class constructor .* cannot be invoked without 'new'|Constructor .* requires 'new'/,
  /Right-hand side of 'instanceof' .*|Maximum call stack size exceeded/,
].map(({ source }) => source);

const ENGINE_ERROR = new RegExp(
  String.raw`^(?:throws|then throws|leaves unhandled) (?:Type|Reference|Range)Error \{\n {2}"message": "(?:${MESSAGES.join("|")})",\n\}$`,
  "gm",
);

/** A program may catch such an error and add lines to its message. Those are its own words. */
const ENGINE_LINE = new RegExp(
  String.raw`(?<=(?:Type|Reference|Range)Error \{\n +"message": ")(?:${MESSAGES.join("|")})(?=\\n" \+$)`,
  "gm",
);

/** A built-in that is given a function in place of a text quotes that function's source. */
const QUOTES_SOURCE =
  /^(?:throws|then throws|leaves unhandled) (?:Syntax|Type|Range)Error \{\n {2}"message": "(?:Invalid flags supplied to RegExp constructor '|Invalid regular expression: \/|Cannot convert |Invalid count value: )(?:async )?(?:function[\w$* ]*\(|class [\w$ ]*\{|\(?[\w$, ]*\)? ?=>).*(?:\n {4}".*)*\n\}$/gm;

export const ANY_ENGINE_ERROR = "throws an error of the engine's";

export function isWordedByEngine(text: string): boolean {
  return text.includes("Error {") && [ENGINE_ERROR, QUOTES_SOURCE].some((error) => text.search(error) >= 0);
}

/** A call's text, such that any two such errors read alike. */
export function withoutEngineWords(text: string): string {
  return text
    .replace(ENGINE_ERROR, ANY_ENGINE_ERROR)
    .replace(QUOTES_SOURCE, ANY_ENGINE_ERROR)
    .replace(ENGINE_LINE, "the engine's words");
}
