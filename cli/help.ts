import { envelope } from "../src/reply/envelope.js";
import { syntaxOfVerb, unknownCommand } from "./arguments.js";
import { COMMANDS, GLOBAL_OPTIONS, HELP } from "./catalog.js";
import { type Answer, GROUPS, type Listed, type Option, type Syntax } from "./command.js";

const EXITS =
  "Exit: 0 green, 1 behavior changed, 2 cannot judge, 3 flaky, 4 no baseline, 5 a metric got worse, 6 a pin is unmet.";

export function help(name: string | undefined, verb?: string): Answer {
  const commands = new Map<string, Listed>([...COMMANDS, ["help", HELP]]);
  if (name === undefined) return overview(commands);
  const command = commands.get(name);
  if (!command) throw unknownCommand(name);
  const info = verb === undefined ? command : syntaxOfVerb(name, command, verb);
  const usage = usageOf(verb === undefined ? name : `${name} ${verb}`, info);
  const reply = { ...envelope("help", "proceed", info.summary), command: name, usage };
  const options = Object.entries(flagsOf({ ...info.options, ...GLOBAL_OPTIONS }));
  const verbs = [...(info.verbs ?? [])].flatMap(([word, { summary, options = {} }]) => [
    `vise ${name} ${word}: ${summary}.`,
    ...columns(Object.entries(flagsOf(options))),
    "",
  ]);
  return { reply, stdout: () => [`Usage: ${usage}`, "", `${info.summary}.`, "", ...verbs, ...columns(options)] };
}

function overview(commands: ReadonlyMap<string, Listed>): Answer {
  const width = Math.max(...[...commands.keys()].map(({ length }) => length));
  const entries = [...commands].map(([name, info]) => [name, { summary: info.summary, usage: usageOf(name, info) }]);
  const reply = {
    ...envelope("help", "proceed", "run `vise help COMMAND` for a command's options"),
    commands: Object.fromEntries(entries),
    global_options: Object.fromEntries(
      Object.entries(GLOBAL_OPTIONS).map(([name, { short, help }]) => [
        name === "dir" ? `-${short}` : `--${name}`,
        help,
      ]),
    ),
  };
  const stdout = (): string[] => [
    "vise shows what a change did that no test asserts. Start with `vise fuzz`, which needs no set-up.",
    "",
    "Usage: vise COMMAND [OPTIONS]",
    "",
    ...Object.entries(GROUPS).flatMap(([group, heading]) => [
      `${heading}:`,
      ...columns(
        [...commands].flatMap(([name, info]) => (info.group === group ? [[name, info.summary] as const] : [])),
        width,
      ),
      "",
    ]),
    "Options:",
    ...columns(Object.entries(flagsOf(GLOBAL_OPTIONS))),
    "",
    EXITS,
  ];
  return { reply, stdout };
}

function usageOf(name: string, { operands = [], options = {}, verbs }: Syntax): string {
  if (verbs) return `vise ${name} ${[...verbs.keys()].join("|")} …`;
  const flags = Object.entries(options).map(([flag, option]) => `[${spell(flag, option)}]${option.repeats ? "…" : ""}`);
  const rest = operands.filter((operand) => operand.includes("…"));
  return [
    "vise",
    name,
    ...flags,
    ...operands.filter((operand) => !rest.includes(operand)),
    ...rest.map((operand) => operand.replace(/^(\[?)(-- )?/, "$1-- ")),
  ].join(" ");
}

function flagsOf(options: Readonly<Record<string, Option>>): Record<string, string> {
  return Object.fromEntries(
    Object.entries(options).map(([flag, option]) => [
      (option.short ? `-${option.short}, ` : "") + spell(flag, option),
      option.help,
    ]),
  );
}

function spell(flag: string, { value }: Option): string {
  return value ? `--${flag} ${value}` : `--${flag}`;
}

function columns(
  rows: readonly (readonly [string, string])[],
  width = Math.max(...rows.map(([left]) => left.length)),
): string[] {
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`);
}
