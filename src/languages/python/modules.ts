// The modules of one side that are outlined, and that count what runs in them.

import type { Witness } from "../../compare/change/place.js";
import type { SideName } from "../../compare/side.js";
import type { PythonFiles } from "./files.js";
import { ask, type Unit } from "./helper.js";
import type { Interpreter } from "./interpreter.js";

/** Of the modules that mention a changed constant, so many are looked into. */
const MOST_USERS = 25;

function witnessOfName(name: string): Witness {
  return `name:${name}`;
}

export function ownNameOf({ name }: Unit): string {
  return name.replace(/.*\./, "");
}

export class Modules {
  /** Null where it does not parse. */
  readonly outlines = new Map<string, Unit[] | null>();
  /** The names whose use by a test is a witness. */
  readonly names = new Set<string>();

  constructor(
    readonly side: SideName,
    readonly files: PythonFiles,
    readonly interpreter: Interpreter,
  ) {}

  read(paths: readonly string[]): void {
    const unread = paths.filter((path) => !this.outlines.has(path) && this.files.texts.files.has(path));
    const outlines =
      unread.length > 0
        ? ask(
            this.interpreter,
            "outline",
            unread.map((path) => this.files.textOf(path)),
          )
        : [];
    for (const [at, path] of unread.entries()) this.outlines.set(path, outlines[at] ?? null);
  }

  witness(path: string, counter: number): Witness {
    return `${this.side}:${path}#${counter}`;
  }

  /** Whether any of the program has this word, besides the unit itself. */
  isMentioned(path: string, unit: Unit): boolean {
    const name = ownNameOf(unit);
    const isInOwn = this.outlines
      .get(path)
      ?.some((other) => other !== unit && other.tokens.some(({ word }) => word === name));
    return (
      isInOwn === true || (!(unit.isImport && !path.endsWith("__init__.py")) && this.#mentioning(name, path).length > 0)
    );
  }

  /** What shows that code ran which uses a unit of the top level, directly or through other such units. */
  witnessesOfUse(path: string, unit: Unit): Witness[] {
    const witnesses: Witness[] = [];
    const used = new Map([[unit, path]]);
    // The map grows while it is walked.
    for (const [each, home] of used) {
      const names = namesLeadingTo(each);
      const others =
        each.isImport || each !== unit
          ? []
          : names.flatMap((name) => this.#mentioning(name, home)).slice(0, MOST_USERS);
      this.read(others);
      for (const name of each.isImport ? [] : names) {
        this.names.add(name);
        witnesses.push(witnessOfName(name));
      }
      for (const user of new Set([home, ...others]))
        for (const other of this.outlines.get(user) ?? []) {
          const uses = other.tokens.filter(({ isName, word }) => isName && names.includes(String(word)));
          witnesses.push(...uses.flatMap(({ counter }) => (counter === null ? [] : this.witness(user, counter))));
          if (!used.has(other) && other.name !== "" && uses.some(({ counter }) => counter === null))
            used.set(other, user);
          // A class is used when one of its methods is.
          if (user === home && other.entry !== null && other.name.startsWith(`${each.name}.`))
            witnesses.push(this.witness(user, other.entry));
        }
    }
    return witnesses;
  }

  #mentioning(name: string, except: string): string[] {
    const word = new RegExp(`\\b${name}\\b`);
    return this.files.program.filter((path) => path !== except && word.test(this.files.textOf(path)));
  }
}

/** A framework uses a field without naming it, wherever the class is used. A bare statement works on what it names. */
function namesLeadingTo(unit: Unit): string[] {
  const own = unit.name.split(".").filter(Boolean);
  if (unit.name === "") return [...new Set(unit.tokens.flatMap(({ isName, word }) => (isName ? String(word) : [])))];
  return unit.isInert ? own.slice(-1) : own;
}
