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
