import { expect, test } from "vitest";
import { selectIds } from "../../src/manifest/select.js";
import { refusalFrom } from "../support/index.js";

const probe = (id: string, { file, project, dep }: { file?: string; project?: string; dep?: string } = {}) =>
  [id, { source: file ? { file, project } : undefined, deps: new Map(dep ? [[dep, ""]] : []) }] as const;
const inFile = (title: string, more = {}) => probe(`a.js > ${title}`, { file: "a.js", ...more });

const PROBES = [
  probe("render:a"),
  probe("render:a [1]"),
  probe("render:a:b"),
  probe("render:a > b"),
  probe("render-all"),
  inFile("parse"),
  inFile("parse: empty input"),
  inFile("parse:strict"),
  inFile("parse [strict]"),
  inFile("text > slug"),
  inFile("text > export > #1"),
  inFile("text: long > slug"),
  inFile("both [node]", { project: "node" }),
  inFile("both [dom]", { project: "dom" }),
  inFile("both [x] [dom]", { project: "dom" }),
  inFile("cli [node]:in/a", { project: "node", dep: "in/a" }),
  inFile("cli [node]:in/a:b", { project: "node", dep: "in/a:b" }),
  inFile("files > in/a", { dep: "in/a" }),
  inFile("files > in/a > b", { dep: "in/a > b" }),
  probe("render:x.js > one", { file: "render:x.js" }),
  probe("b > c.js > one", { file: "b > c.js" }),
];

test.each([
  ["render", ["render:a", "render:a [1]", "render:a:b", "render:a > b"]],
  ["render:a", ["render:a"]],
  ["a.js > parse", ["a.js > parse"]],
  ["a.js > text", ["a.js > text > slug", "a.js > text > export > #1"]],
  ["a.js > text > export", ["a.js > text > export > #1"]],
  ["a.js > both", ["a.js > both [node]", "a.js > both [dom]"]],
  ["a.js > both [dom]", ["a.js > both [dom]"]],
  ["a.js > cli", ["a.js > cli [node]:in/a", "a.js > cli [node]:in/a:b"]],
  ["a.js > cli [node]", ["a.js > cli [node]:in/a", "a.js > cli [node]:in/a:b"]],
  ["a.js > cli [node]:in/a", ["a.js > cli [node]:in/a"]],
  ["a.js > files", ["a.js > files > in/a", "a.js > files > in/a > b"]],
  ["a.js > files > in/a", ["a.js > files > in/a"]],
  ["render:x.js", ["render:x.js > one"]],
  ["b > c.js", ["b > c.js > one"]],
])("%s selects what it names", (name, ids) => {
  expect([...selectIds("gate", [name], PROBES)]).toEqual(ids);
});

test.each(["b", "rend", "a.js > pars"])("%s is only the start of a name, and is refused", (name) => {
  expect(refusalFrom(() => selectIds("gate", [name], PROBES)).detail).toContain(`unknown probe "${name}"`);
});
