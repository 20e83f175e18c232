// What a method may take where no example says so, from the names of its parameters and what it does with them.

import { type Entries, type Expression, UNDEFINED } from "../calls/expression.js";
import type { Method, Parameter } from "../calls/protocol.js";
import { CALLBACK } from "./callbacks.js";
import { argumentPlace, type Contract, typeOf } from "./contract.js";
import { guessByMember, guessByName } from "./examples/types/guesses.js";

import { signatureKeys } from "./examples/types/inner-signatures.js";

/** A place in which examples have this many of these types takes any value, as a validator's does. */
const ANY_VALUE = { types: ["string", "number", "boolean", "object", "array"], fewest: 4 };

export function guessArguments(contract: Contract, name: string, method: Method): void {
  const { parameters, required, setter } = method;
  if (setter?.held !== undefined) {
    contract.admit(name, [[setter.held]]);
    return;
  }
  const keys = signatureKeys(
    method.name,
    parameters.map((each) => each.name),
  );
  const declared = keys.map((key) => contract.signatures[key]).find((lists) => lists !== undefined);
  const guesses = parameters.map(valuesFor);
  const rest = parameters.findIndex((parameter) => parameter.name.startsWith("..."));
  const fewest = rest >= 0 ? rest + 1 : required;
  const [firsts, lasts] = [guesses.map((values) => values[0] ?? null), guesses.map((values) => values.at(-1) ?? null)];
  if (!contract.knows(name) && declared) contract.admit(name, declared, { areDeclared: true });
  else if (!contract.knows(name)) contract.admit(name, [firsts.slice(0, fewest), firsts, lasts]);
  // The examples of a method that takes any number of functions seldom give it only one.
  else if (rest === 0 && firsts[0] === CALLBACK) contract.admit(name, [[CALLBACK]]);
  const types = new Set(contract.valuesAt(argumentPlace(name, 0)).map(typeOf));
  if (ANY_VALUE.types.filter((type) => types.has(type)).length >= ANY_VALUE.fewest)
    contract.admit(name, [[null], [UNDEFINED]]);
}

function valuesFor({ name, uses }: Parameter): Expression[] {
  if (uses.includes("()")) return [CALLBACK];
  if (uses.includes("-")) return [1];
  const byName = guessByName(name.replace("...", ""));
  if (name.startsWith("...")) return byName.map((value) => (Array.isArray(value) ? (value[0] ?? null) : value));
  const members = uses.map((use) => use.slice(1).split("."));
  const implied = impliedBy(members);
  if (implied.length > 0) return implied;
  const object = objectWith(members);
  return object.entries.length > 0 ? [object] : byName;
}

/** A text, a list or a function, where one of these members is theirs. */
function impliedBy(paths: readonly string[][]): Expression[] {
  return paths.flatMap(([step = ""]) => guessByMember(step.replace("()", "")) ?? []).slice(0, 1);
}

/** A path that ends in an empty name leads to an object that the function only assigns to. */
function objectWith(paths: readonly string[][]): Entries {
  const entries = new Map<string, Expression>();
  for (const [step = ""] of paths) {
    const key = step.replace("()", "");
    if (key === "" || entries.has(key) || guessByMember(key)) continue;
    const inner = paths.flatMap(([first, ...rest]) => (first === key && rest.length > 0 ? [rest] : []));
    const [implied] = impliedBy(inner);
    const isCalled = paths.some(([first]) => first === `${key}()`);
    const plain = inner.length > 0 ? objectWith(inner) : (guessByName(key)[0] ?? null);
    entries.set(key, isCalled ? CALLBACK : (implied ?? plain));
  }
  return { entries: [...entries] };
}
