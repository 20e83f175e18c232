// Adding calls to a calls file, and leaving what is there as it is.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseProgram } from "../../../coverage/outline/syntax.js";
import { Secrets } from "../../../secrets/secrets.js";
import { ifPresent, writeWithFolders } from "../../../util/files.js";
import { append } from "../../../util/lists.js";
import { isIdentifier } from "../../../values/literals.js";
import { parseCallsFile } from "./calls-file.js";
import { type Expression, isCode, isName, isSteps, partsOf, printExpression } from "./expression.js";
import type { Binding, CallScope } from "./protocol.js";

const HEADER = "// Each statement below is one probe. `vise record` freezes what it returns or throws.\n";

/** The file keeps its line endings. */
export function appendCalls(root: string, scope: CallScope, groups: readonly Expression[][]): void {
  const path = join(root, scope.file);
  new Secrets(root).refuseIn(
    scope.file,
    groups
      .flat()
      .map((call) => printExpression(call))
      .join("\n"),
  );
  writeWithFolders(
    path,
    withCalls(
      ifPresent(() => readFileSync(path, "utf8")),
      scope,
      groups,
    ),
  );
}

/** The file's text with these groups of calls at its end, and with the imports of `scope` that they need. */
function withCalls(text: string | undefined, scope: CallScope, groups: readonly Expression[][]): string {
  const before = text ?? HEADER;
  const parts = groups.flat().flatMap((call) => partsOf(call));
  const mentioned = new Set(
    parts.flatMap((part) => (isName(part) ? part.name : isCode(part) ? (part.code.match(/[\w$]+/g) ?? []) : [])),
  );
  for (const { local } of parseCallsFile(scope.file, before).scope.bindings) mentioned.delete(local ?? "");
  const imports = importLines(scope.bindings.filter(({ local = "" }) => mentioned.has(local)));

  const lastImport = parseProgram(scope.file, before).body.findLast(({ type }) => type === "ImportDeclaration");
  const at = lastImport
    ? before.indexOf("\n", lastImport.end ?? 0) + 1 || before.length
    : text === undefined
      ? before.length
      : 0;
  const ended = (part: string): string => (part === "" || part.endsWith("\n") ? part : `${part}\n`);
  const calls = groups
    .map((group) => `\n${group.map((call) => `${printExpression(call)}${isSteps(call) ? "" : ";"}\n`).join("")}`)
    .join("");
  const inOwnEndings = (added: string): string => (before.includes("\r\n") ? added.replaceAll("\n", "\r\n") : added);
  return ended(before.slice(0, at)) + inOwnEndings(imports) + ended(before.slice(at)) + inOwnEndings(calls);
}

export function importLines(bindings: readonly Binding[]): string {
  const byModule = new Map<string, Binding[]>();
  for (const binding of bindings) append(byModule, binding.from, binding);
  const lines = [...byModule].flatMap(([from, all]) => {
    const whole = all.filter(({ imported }) => imported === "*").map(({ local }) => `* as ${local}`);
    const main = all.find(({ imported }) => imported === "default");
    const named = all
      .filter((binding) => binding !== main && binding.imported !== "*")
      .map(({ local, imported }) =>
        local === imported ? local : `${isIdentifier(imported) ? imported : JSON.stringify(imported)} as ${local}`,
      );
    const clause = [...(main ? [main.local] : []), ...(named.length > 0 ? [`{ ${named.join(", ")} }`] : [])].join(", ");
    return [...(clause ? [clause] : []), ...whole].map((names) => `import ${names} from ${JSON.stringify(from)};\n`);
  });
  return lines.join("");
}
