import { symlinkSync } from "node:fs";
import { expect } from "vitest";
import { type Files, project, temporaryFolder } from "../support/index.js";
import { OWN_MODULES } from "../support/vitest.js";

/** An application with tests and no manifest. vise's own packages stand in for an install. */
export function application(script: string, files: Files, more: object = {}) {
  const manifest = JSON.stringify({ name: "app", private: true, scripts: { test: script }, ...more });
  const repo = project({ ".gitignore": "node_modules\ndist/\n.env\n", "package.json": manifest, ...files });
  symlinkSync(OWN_MODULES, repo.path("node_modules"));
  repo.env.TMPDIR = temporaryFolder().root;

  /** Makes the edits in place of any before, each as a file, a text and its replacement. */
  const after = async (edits: (readonly [string, string | RegExp, string])[], flags: string[] = [], env = {}) => {
    repo.git("checkout", "--quiet", ".");
    for (const edit of edits) repo.replace(...edit);
    return fuzz(flags, env);
  };
  const fuzz = async (flags: string[] = [], env = {}) => {
    // The findings of calls are kept in .vise.
    const status = () => repo.git("status", "--porcelain", "--ignored", "--", ":!.vise");
    const before = status();
    const [own, command] = flags.includes("--")
      ? [flags.slice(0, flags.indexOf("--")), flags.slice(flags.indexOf("--"))]
      : [flags, []];
    const { stdout } = await repo.vise(
      ["fuzz", ...(own.includes("--runs") ? [] : ["--runs", "0"]), "--json", ...own, ...command],
      { env },
    );
    expect(status()).toBe(before);
    const reply = JSON.parse(stdout);
    /** Each difference on one line. */
    const shown = reply.differences.map(
      ({ test, input, observed, diff }) =>
        `${test?.file}:${test?.line} ${input}${observed ? ` | ${observed}` : ""} | ${diff.replace(/\s*\n\s*/g, " ")}`,
    );
    return { ...reply, shown };
  };
  return { repo, after, fuzz };
}

export const CLEAR = { verdict: "clear", shown: [], notes: [] };

export const showing = (...shown: (string | RegExp)[]) => ({
  verdict: "red",
  notes: [],
  shown: shown.map((each) => (typeof each === "string" ? each : expect.stringMatching(each))),
});
