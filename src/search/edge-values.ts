// What the language's own functions treat apart. Code that calls one, or has stopped calling it, is tried on these.

export type Edge = (text: string) => string;

const EDGES: readonly [names: RegExp, edges: Edge[]][] = [
  [/^(de|en)codeURI|^URL|^(un)?escape/, [(text) => `${text}%20a`, (text) => `${text} é&+`, (text) => `${text}%`]],
  [
    /^(Number|parse(Int|Float)|toFixed|isNaN|abs|sign)$/,
    [() => "-0", () => "-0.00", () => "0", () => "1.5", () => "1e3", (text) => `${text}px`, () => "010"],
  ],
  [/^trim/, [(text) => ` ${text} `, () => " ", (text) => `${text}\n`]],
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
  [/^(\|\||\?\?|&&|!|Boolean)$/, [() => "", () => "0"]],
  [/^(hasOwn(Property)?|in|Map)$/, [() => "constructor", () => "__proto__"]],
];

/** `names` are those of functions and operators. Each edge makes a new text from an old one. */
export function edgesOfCalls(names: readonly string[]): Edge[] {
  const known = new Set(names);
  return EDGES.flatMap(([pattern, edges]) => ([...known].some((name) => pattern.test(name)) ? edges : []));
}
