import { expect, test } from "vitest";
import { IGNORE_LINES, manifest, project, recorded } from "../support/index.js";
import { testFile, vitestProject } from "../support/vitest.js";
import { marked, TSC } from "./support.js";

/** Code for which V8 has no counter of its own. Each export is called once, with `{ set: 1, self() }`. */
const SOURCE = `import { Account, deep, guarded, later, ping, refuse as renamed, steady } from "./other.js"; // load
import * as other from "./other.js"; // load
import unnamed from "./default.js"; // load
const id = (value) => value; // ran
function build() { // ran
  return 1; // ran
}
export function assignments(o) { // ran
  o.set ||= // ran
    id(1); // missed
  o.set ??= { // ran
    key: 1, // missed
  };
  o.unset &&= // ran
    id(2); // missed
  o.a ??= // ran
    build(); // ran
  o.b ??= [1] // ran
    .map((n) => n + 1); // ran
  o.set ??= // ran
    o.set ? 1 : 2; // missed
  return o; // ran
}
export function chains(o) { // ran
  o.unset // ran
    ?.call( // missed
      id(1), // missed
    )
    .more(); // missed
  o.unset?.( // ran
    id(2), // missed
  )
    .more; // missed
  o // ran
    ?.self( // ran
      id(3), // ran
    )
    .unset // ran
    ?.[0] // missed
    .more; // missed
  return o; // ran
}
export function defaults( // ran
  o = // ran
    id({}), // missed
) {
  const { // ran
    set = // ran
      id(2), // missed
  } = o; // ran
  return set; // ran
}
class Fields { // load
  size = id(1)?.unset?.at( // ran
    id(2), // missed
  );
}
export const fields = () => new Fields(); // ran
export function loops(o) { // ran
  do { // ran
    if (o.set) break; // ran
  } while (id(false)); // missed
  do { // ran
    if (o.unset) break; // missed
  } while (id(false)); // ran
  for ( // ran
    let n = 0; // ran
    n < 2; // ran
    n++ // missed
  ) {
    if (o.set) return; // ran
  }
}
export function caught(o) { // ran
  try { // ran
    id(1); // ran
    if (o.set) id(2); // ran
    JSON.parse("{"); // ran
    id(3); // missed
  } catch { // ran
    id(4); // ran
  }
  try { // ran
    const { name } = undefined; // ran
    id(name); // missed
  } catch {} // ran
  for (const text of ["1", "{"]) { // ran
    try { // ran
      JSON.parse(text); // ran
      id(5); // ran
    } catch {} // ran
  }
  return o; // ran
}
function fail() { // ran
  throw new Error("no"); // ran
}
function check(o) { // ran
  if (o.set) fail(); // ran
}
export function thrown(o) { // ran
  id(1); // ran
  check(o); // ran
  return id(2); // missed
}
export function fromOtherFile(o) { // ran
  steady(o); // ran
  guarded(o); // ran
  later(o).catch(id); // ran
  renamed(o); // ran
  return id(2); // missed
}
export function throughTwoFiles(o) { // ran
  deep(o); // ran
  return id(2); // missed
}
export function fromDefaultExport(o) { // ran
  unnamed(o); // ran
  return id(2); // missed
}
export function fromMethod(o) { // ran
  const account = new Account(); // ran
  account.withdraw(o); // ran
  return id(2); // missed
}
export function fromCallback(o) { // ran
  [o].forEach((each) => other.inCallback(each)); // ran
  return id(2); // missed
}
export function fromCircle() { // ran
  ping(1); // ran
  return id(2); // missed
}
function sometimes(n) { // ran
  other.positive(n); // ran
  return id(n); // ran
}
export const once = () => [1, 0].map(sometimes); // ran
const never = new Promise(id); // load
export async function waits(o) { // ran
  await never; // ran
  id(o); // missed
}
export async function waitsInBranch(o) { // ran
  o.set && (await never); // ran
  id(o); // missed
}
export async function waitsInChoice(o) { // ran
  const value = o.set ? await never : 0; // ran
  id(value); // missed
}
export async function resumesInBranch(o) { // ran
  const value = o.set ? await o : 0; // ran
  if (value) id(value); // ran
}
export function thrownInBranch(o) { // ran
  o.set && fail(); // ran
  return id(2); // missed
}
function* numbers() { // ran
  yield 1; // ran
  yield 2; // missed
}
export const yields = () => numbers().next(); // ran
`;
const OTHERS = {
  "other.js": `import third from "./third/index.js";
export function refuse(o) { if (o.set) throw new Error("no"); }
export function steady(o) { if (o.unset) throw new Error("no"); }
export function guarded() { try { hidden(); } catch {} }
function hidden() { throw new Error("no"); }
export async function later() { throw new Error("no"); }
export const deep = (o) => third(o);
export class Account { withdraw() { throw new Error("no"); } }
export function inCallback() { throw new Error("no"); }
export function ping(n) { if (n === 0) throw new Error("no"); pong(n); }
function pong(n) { ping(n - 1); }
export function positive(n) { if (n <= 0) throw new Error("no"); }
`,
  "default.js": 'export default function () { throw new Error("no"); }\n',
  "third/index.js": 'export default () => { throw new Error("no"); };\n',
};
const CALL_ALL = `for (const run of Object.values(all)) {
  try { run({ set: 1, self() { return this; } }); } catch {}
}`;
const MAIN = `import * as all from "./lib.js";\n${CALL_ALL}\n`;
const MODULES = { ...OTHERS, ".gitignore": `${IGNORE_LINES}dist/\n`, "package.json": '{ "type": "module" }' };

/** The source with the marks that coverage gives it, so that a failure shows the lines. */
function expectMarks(states, text = SOURCE) {
  const marks = { executed: "ran", load_only: "load", not_executed: "missed" };
  const lines = text.split("\n").map((line, at) => {
    const state = Object.keys(marks).find((state) => states[state].includes(at + 1));
    return line.replace(/( \/\/ \w+)?$/, state ? ` // ${marks[state]}` : "");
  });
  expect(lines.join("\n")).toBe(text);
}

test("under Node", async () => {
  const exits = "console.log(1); // ran\nprocess.exit(0); // ran\nconsole.log(2); // missed\n";
  const probes = manifest({ main: "node main.js", exits: "node exits.js" });
  const repo = project({ ...MODULES, "vise.toml": probes, "lib.js": SOURCE, "main.js": MAIN, "exits.js": exits });
  const { files } = await repo.json("coverage --all");
  expectMarks(files["lib.js"]);
  expect(files["exits.js"]).toEqual(marked(exits));
});

test("through a source map", async () => {
  const setup = { run: `${TSC} main.ts --outDir dist --noCheck --target es2022 --sourceMap --allowJs` };
  const repo = project({
    ...MODULES,
    "vise.toml": manifest({ main: "node dist/main.js" }, { setup }),
    "lib.ts": SOURCE,
    "main.ts": MAIN,
  });
  expectMarks((await repo.json("coverage --all")).files["lib.ts"]);
});

test("under Vitest", async () => {
  const probe = `import * as all from "./lib.js";\nprobe("all", async () => { ${CALL_ALL}\nawait null; return 1; });`;
  const repo = vitestProject({ ...OTHERS, "lib.js": SOURCE, "a.test.js": testFile(probe) });
  expectMarks((await repo.json("coverage --all")).files["lib.js"]);
});

test("an unchanged CommonJS file that throws or exits is seen by every probe", async () => {
  const main = (call: string) =>
    `const check = require("./rules"); // load\n${call}; // ran\nconsole.log(1); // missed\n`;
  const repo = await recorded({
    "vise.toml": manifest({ throws: "node throws.js 2> /dev/null", exits: "node exits.js 2> /dev/null" }),
    "rules.js": 'module.exports = () => { throw new Error("no"); };\nmodule.exports.die = () => process.exit(3);\n',
  });
  const scripts = { "throws.js": main("check()"), "exits.js": main("check.die()") };
  repo.write(scripts);
  const { files } = await repo.json("coverage");
  for (const [path, text] of Object.entries(scripts)) expectMarks(files[path], text);
});
