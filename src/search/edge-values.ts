// What the language's own functions treat apart. Code that calls one, or has stopped calling it, is tried on these.

export type Edge = (text: string) => string;

const EDGES: readonly [names: RegExp, edges: Edge[]][] = [
  [/^(de|en)codeURI|^URL|^(un)?escape/, [(text) => `${text}%20a`, (text) => `${text} é&+`, (text) => `${text}%`]],
  [/(de|en)code|escape|quote|saniti[sz]e|^(parse|stringify)$/i, [(text) => `${text}&<a>`, (text) => `${text}"'\\`]],
  [
    /^(Number|parse(Int|Float)|toFixed|isNaN|is|abs|sign)$/,
    [() => "-0", () => "-0.00", () => "0", () => "1.5", () => "1e3", (text) => `${text}px`, () => "010"],
  ],
  [/^trim/, [(text) => ` ${text} `, () => " ", (text) => `${text}\n`, (text) => text.replace(/[^\w\s]+/g, " $& ")]],
  [
    /^to(Locale)?(Low|Upp)erCase$|^localeCompare$|^(sort|toSorted)$/,
    [(text) => text.toUpperCase(), (text) => text.toLowerCase(), (text) => `é${text}`],
  ],
  [
    /^(split|replace(All)?|(last)?[iI]ndexOf|match(All)?|join)$/,
    [
      (text) => text + text,
      (text) => text.replace(/\W\w*$/, "$&$&"),
      (text) => text.replace(/[^\w]/, "$&$&"),
      (text) => `${text} a b`,
      (text) => `$&${text}`,
    ],
  ],
  [
    /^(startsWith|endsWith|includes|slice|substr(ing)?)$/,
    [(text) => `a${text}`, (text) => `${text}a`, (text) => text.slice(0, 1), (text) => text.slice(0, 3)],
  ],
  [
    /^(basename|dirname|extname|resolve|relative|normalize)$/,
    [(text) => `${text}/`, (text) => `./${text}`, (text) => `${text}.a.b`],
  ],
  [/^(RegExp|test|exec)$/, [(text) => `${text}|a`, (text) => text.replace(/[a-z](?=[^a-z]*$)/i, ".")]],
  [/^(\|\||\?\?|&&|!|Boolean)$/, [(text) => (/^[\d.-]+$/.test(text) ? "0" : "")]],
  [/^(hasOwn(Property)?|in|Map)$/, [() => "constructor", () => "__proto__"]],
];

/** A string that the code names may be what it compares with, or what it divides a text at. */
export function edgesOfStrings(strings: readonly string[]): Edge[] {
  return strings.flatMap((string): Edge[] =>
    /^\W{1,2}$/.test(string) ? [() => string, (text) => `${text}${string}a`] : [() => string],
  );
}

/** A part that a pattern looks for mostly stands among other words. */
export function edgesOfMatches(matches: readonly string[]): Edge[] {
  return matches.flatMap((match): Edge[] => [() => match, (text) => text.replace(/\S*$/, () => match)]);
}

/** `names` are those of functions and operators. Each edge makes a new text from an old one. */
export function edgesOfCalls(names: readonly string[]): Edge[] {
  const known = new Set(names);
  return EDGES.flatMap(([pattern, edges]) => ([...known].some((name) => pattern.test(name)) ? edges : []));
}
