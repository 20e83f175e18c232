// Calls two versions of a module on generic inputs until they differ, and prints that call.
// Before each call it writes which side is running, so that its parent knows which one hung or crashed.
import { openSync, writeSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { inspect } from "node:util";
import fc from "fast-check";

const WORDED_BY_ENGINE =
  /is not (a function|a constructor|defined|iterable)|^Cannot (read|set|destructure|convert (undefined|object)|use 'in'|create|assign|add|access)|^Maximum call stack/;

const [originalFile, changedFile, progressFile, seed] = process.argv.slice(2);
const progress = openSync(progressFile, "r+");
let inputs = 0;

const original = await load("original", originalFile);
const changed = await load("changed", changedFile);

const argumentLists = fc.array(fc.oneof(fc.anything(), fc.string(), fc.integer(), fc.double()), { maxLength: 4 });
const calls = fc.oneof(...functionsOf(original).map(callsOf));
const agree = fc.property(calls, (call) => {
  inputs++;
  const [before, after] = [observe("original", original, call), observe("changed", changed, call)];
  if (before === after) return;
  writeSync(1, `${printed(call)} gave ${before}, and gives ${after}`);
  process.exit();
});
fc.assert(agree, { seed: Number(seed), numRuns: Number.MAX_SAFE_INTEGER, endOnFailure: true });

function announce(side) {
  writeSync(progress, `${side.padEnd(8)} ${inputs}`, 0);
}

/** A changed version that does not load ends the process, and so counts as a crash. */
async function load(side, file) {
  if (side === "changed") announce(side);
  return await import(pathToFileURL(file));
}

/** Every function among the exports and their properties, once, with its `path` and its prototype's `methods`. */
function functionsOf(holder, path = [], seen = new Set()) {
  return Object.entries(holder).flatMap(([key, value]) => {
    if (Object(value) !== value || seen.has(value)) return [];
    seen.add(value);
    const inner = functionsOf(value, [...path, key], seen);
    if (typeof value !== "function") return inner;
    const methods = Object.getOwnPropertyNames(value.prototype ?? {}).filter(
      (name) => name !== "constructor" && typeof value.prototype[name] === "function",
    );
    return [{ path: [...path, key], methods }, ...inner];
  });
}

/** A class is constructed, and then one of its methods is called. */
function callsOf({ path, methods }) {
  const method = methods.length > 0 && { method: fc.constantFrom(...methods), methodArgs: argumentLists };
  return fc.record({ path: fc.constant(path), args: argumentLists, ...method });
}

function observe(side, exports, call) {
  // A call may change its arguments, so each side gets its own.
  const { path, args, method, methodArgs } = structuredClone(call);
  const holder = path.slice(0, -1).reduce((value, key) => value[key], exports);
  const name = path.at(-1);
  announce(side);
  try {
    return shown(method ? new holder[name](...args)[method](...methodArgs) : holder[name](...args));
  } catch (error) {
    return WORDED_BY_ENGINE.test(error.message) ? "an error of the engine's" : `the error ${error}`;
  }
}

function printed({ path, args, method, methodArgs }) {
  const first = `${path.join(".")}(${args.map(shown).join(", ")})`;
  return method ? `new ${first}.${method}(${methodArgs.map(shown).join(", ")})` : first;
}

function shown(value) {
  return inspect(value, { depth: null, maxArrayLength: null, maxStringLength: null, breakLength: Infinity });
}
