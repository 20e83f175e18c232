import { builtFile } from "../src/util/build-info.js";

// Editors find tests without running them, and Vitest's static collector knows a test only by the exported name of what
// is called: `it`, `test*`, `*Test`, `describe` or `suite`. So probe() is imported again under such names.

export const ALIASES_ID = "virtual:vise-aliases";

const IMPORT = /\bimport(\s*\{)([^}]*)(\}\s*from\s*)["']vise["']/g;
const PROBE = /(^|,)(\s*)probe\b(?:(\s+)as\s+([\w$]+))?/;
/** Only a call that begins a line, which leaves alone the strings and comments that mention one. */
const FILES_CALL = /^([ \t]*)([\w$]+)\.files\((\s*(?:"[^"\n]*"|'[^'\n]*')\s*,)/gm;

export function aliasesModule(): string {
  const from = JSON.stringify(builtFile("index.js"));
  return `import { probe } from ${from}; export * from ${from}; export const probeTest = probe, suite = probe.files;`;
}

/** Every line stays where it was. Undefined where there is nothing to rewrite. */
export function withAliases(code: string): string | undefined {
  let local: string | undefined;
  const rewritten = code.replace(IMPORT, (statement, open: string, names: string, close: string) => {
    const match = PROBE.exec(names);
    if (!match) return statement;
    local = match[4] ?? "probe";
    const aliased = names.replace(PROBE, () => `${match[1]}${match[2]}suite as ${local}_files, probeTest as ${local}`);
    return `import${open}${aliased}${close}"${ALIASES_ID}"`;
  });
  if (local === undefined) return undefined;
  // The cases are not known until it runs, so a call that never happens stands for them as a dynamic test.
  const cases = `...(globalThis.viseNeverSet ? [${local}.each([])("%s")] : []),`;
  return rewritten.replace(FILES_CALL, (call, indent, callee, name) =>
    callee === local ? `${indent}${local}_files(${name}${cases}` : call,
  );
}
