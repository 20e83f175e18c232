import { parseArgs } from "node:util";
import { misuse, type Refusal } from "../src/model/failure.js";
import { nearest } from "../src/text/suggest.js";
import { COMMANDS, GLOBAL_OPTIONS, HELP } from "./catalog.js";
import type { Invocation, Option, Syntax } from "./command.js";

export type Arguments = Omit<Invocation, "common">;

/** The command's name, or "vise" where there is no known one. It never fails, so that an error can still be answered. */
export function skim(argv: readonly string[]): Pick<Arguments, "name" | "json"> & { word?: string } {
  const { tokens, positionals } = tokenize(argv, GLOBAL_OPTIONS);
  const given = (name: string): boolean => tokens.some((token) => token.kind === "option" && token.name === name);
  const word = positionals[0] ?? (given("version") ? "version" : "help");
  const end = argv.includes("--") ? argv.indexOf("--") : argv.length;
  return {
    name: COMMANDS.has(word) || word === "help" ? word : "vise",
    json: argv.slice(0, end).includes("--json"),
    word,
  };
}

export function parseArguments(argv: readonly string[]): Arguments {
  const { name, json, word = "" } = skim(argv);
  const command = name === "help" ? HELP : COMMANDS.get(name);
  if (!command) throw unknownCommand(word);
  const verb = command.verbs && tokenize(argv, GLOBAL_OPTIONS).positionals[1];
  const info = verb === undefined ? command : syntaxOfVerb(name, command, verb);
  const known = new Map(Object.entries({ ...GLOBAL_OPTIONS, ...info.options }));
  const { tokens, positionals } = tokenize(argv, Object.fromEntries(known));
  const wrong = (cause: string, hint = ""): Refusal =>
    misuse(name, cause, `${hint}see \`vise help ${name}${verb ? ` ${verb}` : ""}\``);

  const given = new Map<string, string[]>();
  for (const token of tokens) {
    if (token.kind !== "option" || (token.name === "version" && name === "version")) continue;
    const option = known.get(token.name);
    if (!option)
      throw wrong(`unknown option ${token.rawName}`, `the nearest is --${nearest(token.name, known.keys())}, `);
    const swallowedAnOption = !token.inlineValue && token.value?.startsWith("--");
    if (option.value && (!token.value || swallowedAnOption))
      throw wrong(`${token.rawName} needs a value, ${option.value}`);
    if (!option.value && token.value !== undefined) throw wrong(`${token.rawName} takes no value`);
    if (option.value && !option.repeats && given.has(token.name)) throw wrong(`${token.rawName} is given twice`);
    given.set(token.name, [...(given.get(token.name) ?? []), token.value ?? ""]);
  }

  const operands = positionals.slice(verb === undefined ? 1 : 2);
  const expected = info.verbs ? [[...info.verbs.keys()].join("|")] : (info.operands ?? []);
  const missing = expected.slice(operands.length).find((placeholder) => !placeholder.startsWith("["));
  const extra = expected.at(-1)?.includes("…") ? undefined : operands[expected.length];
  if (missing && !given.has("help")) throw wrong(`${missing} is missing`);
  if (extra !== undefined) throw wrong(`unexpected argument "${extra}"`);
  const dashes = tokens.findIndex(({ kind }) => kind === "option-terminator");
  const beforeDashes = dashes < 0 ? operands : operands.slice(0, operands.length - tokens.slice(dashes + 1).length);
  const afterDashes = operands.slice(beforeDashes.length);
  const stray = beforeDashes[expected.length - 1];
  if (stray !== undefined && expected.at(-1)?.startsWith("[--"))
    throw wrong(`unexpected argument "${stray}"`, "put the test command after --; ");
  // What an unquoted glob expands to would otherwise become the start of the command.
  if (stray !== undefined && expected.at(-1) === "[COMMAND…]" && dashes >= 0)
    throw wrong(`unexpected argument "${stray}" before --`, "put a glob in quotes, and the whole command after --; ");
  return {
    name,
    verb,
    json,
    operands,
    afterDashes,
    has: (option) => given.has(option),
    value: (option) => given.get(option)?.[0],
    values: (option) => given.get(option) ?? [],
  };
}

export function syntaxOfVerb(name: string, { verbs = new Map() }: Syntax, verb: string): Syntax {
  const syntax = verbs.get(verb);
  if (syntax) return syntax;
  throw misuse(name, `unknown command "${name} ${verb}"`, `see \`vise help ${name}\``);
}

export function unknownCommand(word: string): Refusal {
  return misuse(
    "vise",
    `unknown command "${word}"`,
    `the nearest is "${nearest(word, COMMANDS.keys())}", see \`vise help\``,
  );
}

function tokenize(argv: readonly string[], known: Readonly<Record<string, Option>>) {
  const options = Object.entries(known).map(([name, { value, short }]) => {
    return [name, { type: value ? "string" : "boolean", ...(short && { short }) }] as const;
  });
  return parseArgs({ args: [...argv], options: Object.fromEntries(options), strict: false, tokens: true });
}
