// Seeded edits of every kind that can break a package: to its code, its data, its package.json and its files.
import { createHash } from "node:crypto";
import { chosenMistakes } from "../detection/mistakes.mjs";

/** Each has a `kind`, a `name`, and `files`: the new text of each file that it touches, or undefined for one that goes. */
export function chosenEdits(sources, { count, seed }) {
  const rank = ({ name }) => createHash("sha256").update(`${seed}\n${name}`).digest("hex");
  const byKind = groupsOf(editsOf(sources, seed));
  const queues = [...byKind.values()].map((edits) => edits.sort((a, b) => (rank(a) < rank(b) ? -1 : 1)));
  // The kinds take turns, or the many edits of code would leave no room for the others.
  const turns = Array.from({ length: count }, (_, turn) => queues.flatMap((edits) => edits[turn] ?? []));
  return turns.flat().slice(0, count);
}

function groupsOf(edits) {
  const groups = new Map();
  for (const edit of edits) groups.set(edit.kind, [...(groups.get(edit.kind) ?? []), edit]);
  return groups;
}

function* editsOf(sources, seed) {
  for (const [path, text] of Object.entries(sources)) {
    const edit = (kind, how, files) => ({ kind, name: `${path}: ${how}`, files });
    if (path !== "package.json") {
      yield edit("deleted file", "deleted", { [path]: undefined });
      yield edit("renamed file", "renamed", { [path]: undefined, [path.replace(/\.\w+$/, "2$&")]: text });
    }
    if (path.endsWith(".json")) {
      const isManifest = path === "package.json";
      const fields = isManifest ? /^(type|main|exports|name)$/ : /./;
      for (const [how, data] of variantsOf({ ...(isManifest && { type: "commonjs" }), ...JSON.parse(text) }, fields))
        yield edit(isManifest ? "package.json" : "data", how, { [path]: JSON.stringify(data, null, 2) });
      yield edit(isManifest ? "package.json" : "data", "cut short", { [path]: text.slice(0, -3) });
      continue;
    }
    for (const { kind, line, text: wrong } of chosenMistakes(text, { count: 20, seed }))
      yield edit("code", `${kind} at line ${line}, ${wrong.length}`, { [path]: wrong });
    for (const [how, pattern, replacement] of LINKS) {
      for (const { index, 0: found } of text.matchAll(pattern)) {
        const wrong = text.slice(0, index) + found.replace(pattern, replacement) + text.slice(index + found.length);
        yield edit("imports and exports", `${how} at ${index}`, { [path]: wrong });
      }
    }
  }
}

const LINKS = [
  ["an import loses its extension", /(from ["']\.[^"']*)\.js/g, "$1"],
  ["a path is misspelt", /((?:from |require\()["'][^"']+)(["'])/g, "$1x$2"],
  ["an import becomes require", /import (\w+) from (["'][^"']+["'])/g, "const $1 = require($2)"],
  ["an export is renamed", /export (const|function) /g, "export $1 x"],
  ["an export is dropped", /export default |module\.exports = /g, "var unused = "],
];

/** The data with one entry at a time removed or changed. */
function* variantsOf(data, fields = /./) {
  for (const [key, value] of Object.entries(data).filter(([name]) => fields.test(name))) {
    const withValue = (other) => (Array.isArray(data) ? data.with(key, other) : { ...data, [key]: other });
    yield [`${key} removed`, withValue(undefined)];
    if (Object(value) === value)
      for (const [how, inner] of variantsOf(value)) yield [`${key}.${how}`, withValue(inner)];
    else yield [`${key} changed`, withValue(OTHER[value] ?? `${value}x`)];
  }
}

const OTHER = { module: "commonjs", commonjs: "module", true: false, false: true };
