// Whether fuzz finds the changes that real upgrades hide, in its default time.
import { cpSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import commonmark from "commonmark-spec";
import { execaSync } from "execa";
import { baseEnv, copyOfPackage, REPOSITORY, run, VISE } from "../support.mjs";

const SEEDS = Number(process.env.VISE_SEEDS ?? 10);
const EXAMPLES = commonmark.tests.map(({ markdown }) => `parse(${JSON.stringify(markdown.replaceAll("→", "\t"))});`);

/** Each needs findings that match all of `wanted`. One without any must be clear. */
const UPGRADES = [
  { from: "marked-15.0.6", to: "marked-15.0.7", calls: EXAMPLES, wanted: [/<h[12]>/] },
  { from: "cookie-0.7.0", to: "cookie-0.7.1", wanted: [/hasOwnProperty is not a function/, /"": /] },
  { from: "tailwind-merge-2.4.0", to: "tailwind-merge-2.5.0", wanted: [/it hangs/] },
  { from: "ohash-2.0.9", to: "ohash-2.0.10", wanted: [/constructor.*throws/s] },
  { from: "marked-15.0.11", to: "marked-15.0.12", calls: EXAMPLES, wanted: [] },
];

export default function* upgrades() {
  for (const { wanted, ...upgrade } of UPGRADES) {
    const root = upgraded(upgrade);
    const right = Array.from({ length: SEEDS }, (_, seed) => fuzz(root, seed + 1)).filter(
      ({ verdict, differences }) => {
        const texts = differences.map((difference) => Object.values(difference).join("\n"));
        return wanted.length === 0
          ? verdict === "clear"
          : wanted.every((pattern) => texts.some((text) => pattern.test(text)));
      },
    );
    const atLeast = wanted.length === 0 ? SEEDS : Math.ceil(0.9 * SEEDS);
    yield {
      name: `${upgrade.from} to ${upgrade.to}, ${wanted.length === 0 ? "clear" : "found"}`,
      measured: `${right.length} of ${SEEDS} seeds`,
      target: `at least ${atLeast}`,
      holds: right.length >= atLeast,
    };
  }
}

/** A repository with the old version committed, and the new one in its working tree. */
function upgraded({ from, to, calls }) {
  const root = copyOfPackage(from);
  const git = (...args) => run(root, ["git", "-c", "user.name=bench", "-c", "user.email=bench@example.com", ...args]);
  const published = readdirSync(root);
  if (calls) {
    writeFileSync(join(root, "api.calls.js"), ['import { parse } from "marked";', ...calls].join("\n"));
    writeFileSync(join(root, "vise.toml"), '[vise]\nversion = 1\n[[probe]]\nid = "api"\ncalls = "api.calls.js"\n');
  }
  git("init");
  git("add", "--all");
  git("commit", "--message", "The old version");
  for (const name of published) rmSync(join(root, name), { recursive: true });
  cpSync(join(REPOSITORY, "node_modules", to), root, { recursive: true });
  return root;
}

function fuzz(root, seed) {
  // A kept finding would make every seed after the first succeed.
  rmSync(join(root, ".vise"), { recursive: true, force: true });
  const [node, ...args] = [...VISE, "fuzz", "--no-tests", "--json", "--seed", String(seed)];
  return JSON.parse(execaSync(node, args, { cwd: root, env: baseEnv, extendEnv: false, reject: false }).stdout);
}
