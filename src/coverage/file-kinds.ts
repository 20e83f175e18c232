// What a file is, as far as its name and first line tell.

const JAVASCRIPT = /\.[cm]?jsx?$/;
const OTHER_CODE =
  /\.(py|rb|go|rs|c|h|cc|cpp|cxx|hpp|m|java|kt|scala|cs|fs|swift|php|pl|pm|lua|r|jl|dart|exs?|erl|hs|ml|clj|zig|(ba|z)?sh|vue|svelte|astro|coffee)$/i;
const TEST =
  /(^|\/)(__tests__|__mocks__|tests?)\/|\.(test|spec|test-d)\.\w+$|_test\.(go|py)$|(^|\/)(test_\w+\.py|vite(st)?\.config\.\w+)$/;

/** `data` is all that is not known to be code. It still counts if a probe reports on it. */
export type FileKind = "javascript" | "typescript" | "code" | "data";

export function kindOf(path: string, firstLine: string): FileKind {
  if (isTypeScript(path)) return "typescript";
  if (JAVASCRIPT.test(path) || /^#!.*\bnode\b/.test(firstLine)) return "javascript";
  return OTHER_CODE.test(path) || firstLine.startsWith("#!") ? "code" : "data";
}

export function isTypeScript(path: string): boolean {
  return /\.[cm]?tsx?$/.test(path);
}

export function isComponent(path: string): boolean {
  return /\.(vue|svelte|astro)$/i.test(path);
}

export function isTestFile(path: string): boolean {
  return TEST.test(path);
}

export function isTypeDeclaration(path: string): boolean {
  return /\.d\.[cm]?ts$/.test(path);
}

/** The address of the source map that a built file ends with. Other comments may follow it. */
export function mapAddressOf(text: string): string | undefined {
  const at = text.lastIndexOf("\n//# sourceMappingURL=");
  return at < 0 ? undefined : /^\n[^=]+=(\S+)(\s+\/\/.*)*\s*$/.exec(text.slice(at))?.[1];
}
