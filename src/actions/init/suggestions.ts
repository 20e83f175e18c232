import { packageManagerIn, readPackage } from "../../workspace/package.js";

/** Commands that a package.json implies. They are only ever written as comments. */
export interface Suggestions {
  setup?: string;
  fingerprint: string[];
}

export function suggestionsFor(root: string): Suggestions | undefined {
  const found = readPackage(root);
  if (!found) return undefined;
  const manager = packageManagerIn(root);
  const script = ["build", "compile"].find((name) => typeof found.scripts?.[name] === "string");
  return {
    ...(script && { setup: `${manager} run ${script}` }),
    fingerprint: [manager === "bun" ? "bun --version | cut -d. -f1,2" : "node --version | cut -d. -f1"],
  };
}
