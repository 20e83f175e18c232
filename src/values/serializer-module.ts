// The module that `[values] serializers` names. Whoever can import it, in or outside Vitest, hands it over here.

import { statSync } from "node:fs";
import { join } from "node:path";
import { type Failure, forOperator } from "../model/failure.js";
import type { Fallible } from "../model/run.js";
import { ifPresent, messageOf } from "../util/files.js";
import { Unserializable, ValueRefusal } from "./refusal.js";
import type { Serializer } from "./serializers.js";

const SHAPE = "export by default an object with the functions `test` and `serialize`, or a list of such objects";

export function unlessModuleExists(root: string, path: string): Failure | undefined {
  if (ifPresent(() => statSync(join(root, path)))?.isFile()) return undefined;
  return problem(path, "is not a file", "create it, or correct that key in vise.toml");
}

/** `path` is from the project root, and `load` imports a file by its absolute path. */
export async function loadSerializers(
  root: string,
  path: string,
  load: (file: string) => Promise<object>,
): Promise<Fallible<Serializer[]>> {
  const failure = unlessModuleExists(root, path);
  if (failure) return { failure };
  try {
    return serializersIn(await load(join(root, path)), path);
  } catch (error) {
    return { failure: problem(path, `does not load: ${messageOf(error)}`, "fix that module, or what it imports") };
  }
}

function serializersIn(exports: object, path: string): Fallible<Serializer[]> {
  const exported: unknown = Reflect.get(exports, "default");
  if (exported === undefined) return { failure: problem(path, "has no default export", SHAPE) };
  const items: unknown[] = Array.isArray(exported) ? [...exported] : [exported];
  if (items.every(isSerializer)) return { seen: items.map((item) => attributed(item, `a serializer in ${path}`)) };
  const wrong = items.findIndex((item) => !isSerializer(item));
  const subject = Array.isArray(exported) ? `a list whose item ${wrong + 1}` : "something that";
  return { failure: problem(path, `exports ${subject} is not a serializer`, SHAPE) };
}

function isSerializer(candidate: unknown): candidate is Serializer {
  const plugin = Object(candidate);
  return (
    typeof plugin.test === "function" && typeof plugin["serialize" in plugin ? "serialize" : "print"] === "function"
  );
}

function problem(path: string, cause: string, remedy: string): Failure {
  return forOperator(`${path}, which [values] serializers names, ${cause}`, remedy);
}

/** The same serializer, whose faults are put down to `name` instead of to the value. */
export function attributed(serializer: Serializer, name: string): Serializer {
  const blame = (fault: string): ValueRefusal => new ValueRefusal(`made ${name} ${fault}; fix that serializer`);
  const ask = <Answer>(question: () => Answer): Answer => {
    try {
      return question();
    } catch (error) {
      // A refusal is about a part of the value that the serializer had vise print.
      throw error instanceof ValueRefusal || error instanceof Unserializable ? error : blame(`throw (${error})`);
    }
  };
  const textOf = (write: () => unknown): string => {
    const text = ask(write);
    if (typeof text !== "string") throw blame(`return ${typeof text} instead of a string`);
    return text;
  };
  const test = (value: unknown): boolean => ask(() => serializer.test(value));
  return "serialize" in serializer
    ? { test, serialize: (...args) => textOf(() => serializer.serialize(...args)) }
    : { test, print: (...args) => textOf(() => serializer.print(...args)) };
}
