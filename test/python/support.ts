import { expect } from "vitest";
import { type Files, project, temporaryFolder } from "../support/index.js";

/** `.ci/tools` makes both. */
export const PYTHONS = {
  newest: new URL("../../.cache/python", import.meta.url).pathname,
  oldest: new URL("../../.cache/python-oldest", import.meta.url).pathname,
};

export const VARY = ["--runs", "3000", "--seed", "1"];

/** A project with tests and no manifest, in an active conda environment. */
export function pythonProject(files: Files, prefix = PYTHONS.newest) {
  const repo = project({ ".gitignore": "node_modules\n.venv\n", ...files });
  Object.assign(repo.env, { TMPDIR: temporaryFolder().root, CONDA_PREFIX: prefix });

  /** Makes the edits in place of any before, each as a file, a text and its replacement. */
  const after = async (edits: (readonly [string, string | RegExp, string])[], flags: string[] = [], env = {}) => {
    repo.git("checkout", "--quiet", ".");
    for (const edit of edits) repo.replace(...edit);
    const status = () => repo.git("status", "--porcelain", "--ignored", "--", ":!.vise");
    const before = status();
    const { stdout } = await repo.vise(
      ["fuzz", "--json", ...(flags.includes("--runs") ? [] : ["--runs", "0"]), ...flags],
      { env },
    );
    if (!flags.includes("--save")) expect(status()).toBe(before);
    const reply = JSON.parse(stdout);
    const shown = reply.differences.map(
      ({ at, test, observed, diff }) =>
        `${at} | ${test.variation ?? "as written"} | ${observed ?? ""} | ${diff.replace(/\s*\n\s*/g, " ")}`,
    );
    return { ...reply, shown: shown.join("\n"), open: reply.not_compared.map(({ place }) => place) };
  };
  return { repo, after };
}

export const CLEAR = { verdict: "clear", shown: "", notes: [] };
