import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { decodeDocument } from "../../text/decode.js";

/** Commands that a package.json implies. They are only ever written as comments. */
export interface Suggestions {
  setup?: string;
  fingerprint: string[];
}

const LOCKFILES: Readonly<Record<string, readonly string[]>> = {
  pnpm: ["pnpm-lock.yaml"],
  yarn: ["yarn.lock"],
  bun: ["bun.lock", "bun.lockb"],
  npm: ["package-lock.json"],
};

interface PackageJson {
  packageManager?: unknown;
  scripts?: Record<string, unknown> | null;
}

export function suggestionsFor(root: string): Suggestions | undefined {
  const found = readPackage(root);
  if (!found) return undefined;
  const managers = Object.entries(LOCKFILES);
  const [manager = "npm"] =
    managers.find(([name]) => String(found.packageManager).startsWith(`${name}@`)) ??
    managers.find(([, files]) => files.some((file) => existsSync(join(root, file)))) ??
    [];
  const script = ["build", "compile"].find((name) => typeof found.scripts?.[name] === "string");
  return {
    ...(script && { setup: `${manager} run ${script}` }),
    fingerprint: [manager === "bun" ? "bun --version | cut -d. -f1,2" : "node --version | cut -d. -f1"],
  };
}

/** A package.json that cannot be read has nothing to suggest, which is no reason for init to fail. */
function readPackage(root: string): PackageJson | undefined {
  try {
    const parsed: unknown = JSON.parse(decodeDocument(readFileSync(join(root, "package.json"))));
    return typeof parsed === "object" && parsed !== null ? parsed : undefined;
  } catch {
    return undefined;
  }
}
