// Makes a module hand its exports to the recorder once it has run. Every runner loads the file, so none needs a hook.

import type { Identifier, Node, Program, Statement, StringLiteral } from "@babel/types";
import { isTypeScript } from "../../../coverage/file-kinds.js";
import { isTypeOnly, programIfValid } from "../../../coverage/outline/syntax.js";
import { namesBoundBy } from "./callbacks.js";

type Edit = [start: number, end: number, text: string];

const quote = JSON.stringify;

export function mayExport(source: string): boolean {
  return /\bexports?\b/.test(source);
}

/** Undefined for a file that exports nothing, or that does not parse, which is the runner's to report. */
export function rewriteModule(path: string, source: string, recorder: string): string | undefined {
  const program = mayExport(source) ? programIfValid(path, source) : undefined;
  if (!program) return undefined;
  const isCommon = program.sourceType === "script" || program.body.some(({ type }) => type === "TSExportAssignment");
  const edits: Edit[] = [];
  const ending = isCommon ? commonEnding(path, program, recorder, edits) : moduleEnding(path, program, recorder, edits);
  const top = source.startsWith("#!") ? source.indexOf("\n") + 1 : 0;
  if (isTypeScript(path)) edits.unshift([top, top, "// @ts-nocheck\n"]);
  const edited = edits.reduceRight((text, [start, end, put]) => text.slice(0, start) + put + text.slice(end), source);
  return `${edited}\n;${ending}\n`;
}

function commonEnding(path: string, { body }: Program, recorder: string, edits: Edit[]): string {
  const opening = `require(${quote(recorder)}).recorder.common(${quote(path)}, `;
  const assigned = body.find((statement) => statement.type === "TSExportAssignment")?.expression;
  if (!assigned)
    return `if (typeof module === "object" && typeof require === "function") module.exports = ${opening}module.exports);`;
  // TypeScript moves `export =` to the very end.
  const [start, end] = [assigned.start ?? 0, assigned.end ?? 0];
  edits.push([start, start, opening], [end, end, ")"]);
  return "";
}

/** Exports are live, so assigning to the variable reaches every importer, and hoisting and cycles work as before. */
function moduleEnding(path: string, { body }: Program, recorder: string, edits: Edit[]): string {
  const lines = [`import { recorder as __vise } from ${quote(recorder)};`];
  const members: string[] = [];
  const starred: string[] = [];
  const locals = new Set<string>();
  const namespaceOf = ({ value }: StringLiteral): string => {
    const name = `__vise${lines.length}`;
    lines.push(`import * as ${name} from ${quote(value)};`);
    return name;
  };
  const member = (name: string, value: string): number => members.push(`get ${quote(name)}() { return ${value}; }`);
  const local = (name: string, variable: string): void => {
    if (body.some((statement) => variablesOf(statement).includes(variable))) locals.add(variable);
    member(name, variable);
  };

  for (const statement of body.filter((each) => !isTypeOnly(each))) {
    if (statement.type === "ExportAllDeclaration") starred.push(namespaceOf(statement.source));
    else if (statement.type === "ExportNamedDeclaration") {
      for (const name of variablesOf(statement)) local(name, name);
      const from = statement.source && !statement.attributes?.length && namespaceOf(statement.source);
      for (const specifier of statement.specifiers.filter((each) => !isTypeOnly(each))) {
        const [name, inner] = [nameOf(specifier.exported), "local" in specifier ? nameOf(specifier.local) : undefined];
        if (from) member(name, inner === undefined ? from : `${from}[${quote(inner)}]`);
        else if (inner && !statement.source) local(name, inner);
      }
    } else if (statement.type === "ExportDefaultDeclaration") {
      const { declaration } = statement;
      const [declared] = variablesOf(statement);
      if (declared) local("default", declared);
      else {
        const [start, end] = [statement.start ?? 0, statement.end ?? 0];
        const valueStart = Number(declaration.extra?.parenStart ?? declaration.start);
        edits.push([start, valueStart, "let __viseDefault = "], [end, end, ";"]);
        lines.push("export { __viseDefault as default };");
        if (declaration.type === "Identifier") local("default", declaration.name);
        locals.add("__viseDefault");
        member("default", "__viseDefault");
      }
    }
  }

  for (const statement of body) {
    const declaration = declarationOf(statement);
    const isConstant = declaration.type === "VariableDeclaration" && declaration.kind === "const";
    const start = declaration.start ?? 0;
    if (isConstant && variablesOf(statement).some((name) => locals.has(name))) edits.push([start, start + 5, "let  "]);
  }
  edits.sort(([a], [b]) => a - b);
  for (const name of locals) lines.push(`${name} = __vise.spy(${name});`);
  return [...lines, `__vise.exported(${quote(path)}, { ${members.join(", ")} }, [${starred.join(", ")}]);`].join("\n");
}

function declarationOf(statement: Statement): Node {
  return ("declaration" in statement && statement.declaration) || statement;
}

function variablesOf(statement: Statement): string[] {
  const declaration = declarationOf(statement);
  if (isTypeOnly(declaration)) return [];
  if (declaration.type === "VariableDeclaration") return declaration.declarations.flatMap(({ id }) => namesBoundBy(id));
  const isNamed = declaration.type === "FunctionDeclaration" || declaration.type === "ClassDeclaration";
  return isNamed && declaration.id ? [declaration.id.name] : [];
}

function nameOf(node: Identifier | StringLiteral): string {
  return node.type === "Identifier" ? node.name : node.value;
}
