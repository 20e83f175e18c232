// Cuts the declarations in dist/ down to what the entry points reach. tsc also declares every export that only vise
// itself uses, and those import packages that are bundled, which a consumer does not have.

import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { parseSync } from "rolldown/utils";

const TYPES = resolve("dist/types");
const EVERYTHING = "*";

/** By path. `kept` holds statements, and the specifiers of imports and exports. */
const modules = new Map();

function moduleAt(path) {
  if (!modules.has(path)) {
    const text = readFileSync(path, "utf8");
    const module = { path, text, statements: parseSync(path, text).program.body, kept: new Set() };
    modules.set(path, module);
    for (const statement of module.statements.filter(hasEffect)) keep(module, statement);
  }
  return modules.get(path);
}

/** `declare global`, and an import or export that lists no names. */
function hasEffect({ type, declaration, specifiers = [] }) {
  return type === "TSModuleDeclaration" || (/^(Import|Export)/.test(type) && !declaration && specifiers.length === 0);
}

function namesOf(statement) {
  const { id, declarations = [] } = statement.declaration ?? statement;
  return [id, ...declarations.map((variable) => variable.id)].flatMap((node) => node?.name ?? []);
}

function keepExport(module, name) {
  for (const statement of module.statements.filter(({ type }) => type.startsWith("Export"))) {
    const names = statement.type === "ExportDefaultDeclaration" ? ["default"] : namesOf(statement);
    if (statement.declaration && (name === EVERYTHING || names.includes(name))) keep(module, statement);
    for (const specifier of statement.specifiers ?? []) {
      if (name === EVERYTHING || specifier.exported.name === name) keepSpecifier(module, statement, specifier);
    }
  }
}

function keepLocal(module, name) {
  for (const statement of module.statements) {
    if (namesOf(statement).includes(name)) keep(module, statement);
    const imported = statement.type === "ImportDeclaration" && statement.specifiers.find((s) => s.local.name === name);
    if (imported) keepSpecifier(module, statement, imported);
  }
}

function keepSpecifier(module, statement, specifier) {
  if (module.kept.has(specifier)) return;
  module.kept.add(statement).add(specifier);
  const original = specifier.exported ? specifier.local : specifier.imported;
  if (statement.source) follow(module, statement.source, original?.name);
  else keepLocal(module, original.name);
}

function follow(module, { value }, name = EVERYTHING) {
  if (value.startsWith(".")) keepExport(moduleAt(join(dirname(module.path), value.replace(/js$/, "d.ts"))), name);
}

function keep(module, statement) {
  if (module.kept.has(statement)) return;
  module.kept.add(statement);
  keepReferences(module, statement);
}

function keepReferences(module, node) {
  if (typeof node !== "object" || node === null) return;
  if (node.source) follow(module, node.source, node.qualifier?.name);
  const named = node.typeName ?? node.exprName ?? node.expression ?? node.superClass ?? node.left;
  if (named?.type === "Identifier") keepLocal(module, named.name);
  for (const child of Object.values(node)) keepReferences(module, child);
}

/** A statement takes the comments above it along. */
function pruned({ text, statements, kept }) {
  const parts = statements.map((statement, index) => {
    if (!kept.has(statement)) return "";
    const [from, { specifiers = [], end }] = [statements[index - 1]?.end ?? 0, statement];
    if (specifiers.length === 0) return text.slice(from, end);
    const names = specifiers.filter((specifier) => kept.has(specifier)).map(({ start, end }) => text.slice(start, end));
    return text.slice(from, specifiers[0].start) + names.join(", ") + text.slice(specifiers.at(-1).end, end);
  });
  return `${parts.join("").trimStart()}\n`;
}

for (const { types } of Object.values(JSON.parse(readFileSync("package.json", "utf8")).exports)) {
  if (types) keepExport(moduleAt(resolve(types)), EVERYTHING);
}
const declared = readdirSync(TYPES, { recursive: true }).filter((name) => name.endsWith(".d.ts"));
for (const path of declared.map((name) => join(TYPES, name))) {
  if (modules.has(path)) writeFileSync(path, pruned(modules.get(path)));
  else rmSync(path);
}
