import { existsSync } from "node:fs";
import { join } from "node:path";
import { builtAmong, ownFilesOf, publicSpecifiers } from "../../languages/javascript/calls/entry-points.js";
import { surveyScope } from "../../languages/javascript/calls/subject.js";
import { usesVitest } from "../../probes/vitest/installation.js";
import { packageManagerIn, readPackage } from "../../util/package-json.js";

const VITEST_TABLE = `
# Probes in test files count too: probe(), toMatchBaseline and toMatchBaselineTree.
[vitest]
`;

export const manifestTemplate = ({
  vitest,
  suggested,
}: {
  vitest: boolean;
  suggested: Suggestions | undefined;
}): string => `# What vise freezes. Declare probes, commit, then run \`vise record\`.

[vise]
version = 1
jobs = "auto"   # probes run side by side; mark one that must not with serial = true
${vitest ? VITEST_TABLE : ""}
# [env]
# fingerprint = ${JSON.stringify(suggested?.fingerprint ?? ["node --version | cut -d. -f1"])}   # the tools whose version shapes the output

# [setup]
# run = "${suggested?.setup ?? "make"}"   # runs before the probes, so that a stale build is never judged

# A probe is a shell command. Its exit code, stdout and stderr are frozen, byte for byte.
# [[probe]]
# id = "totals"
# run = "./report data/sales.csv"
# deps = ["data/sales.csv"]     # its inputs, never the code under test
# files = ["out/totals.json"]   # untracked files that it writes

# One probe for each matching file.
# [[probe]]
# id = "render"
# each = "cases/*.md"
# run = './render < "$VISE_CASE"'

# Each call in a JavaScript or TypeScript file is a probe. \`vise capture\` writes one from your tests and docs.
# [[probe]]
# id = "api"
# calls = "probes/api.calls.js"

# A number to watch.
# [[metric]]
# id = "todos"
# run = "grep -r TODO src | wc -l"
`;

/** Commands that a package.json implies. They are only ever written as comments. */
export interface Suggestions {
  setup?: string;
  fingerprint: string[];
}

export async function suggestionsFor(root: string): Promise<Suggestions | undefined> {
  const found = readPackage(root);
  if (!found) return undefined;
  const manager = packageManagerIn(root);
  const script = ["build", "compile"].find((name) => typeof found.scripts?.[name] === "string");
  return {
    ...(script && (await probesUseBuild(root, found.bin)) && { setup: `${manager} run ${script}` }),
    fingerprint: [manager === "bun" ? "bun --version | cut -d. -f1,2" : "node --version | cut -d. -f1"],
  };
}

/** Probes go in through a package's entry points and programs. Where it names none, those in test files import the source. */
async function probesUseBuild(root: string, bin: unknown): Promise<boolean> {
  const programs = (typeof bin === "string" ? [bin] : Object.values(Object(bin))).map((path) =>
    join(root, String(path)),
  );
  const entries = [...programs, ...ownFilesOf(root, surveyScope("package.json", publicSpecifiers(root))).values()];
  if (entries.length === 0) return !usesVitest(root);
  return !entries.every(existsSync) || (await builtAmong(root, entries)).length > 0;
}
