import { expect, test } from "vitest";
import { project } from "../support/index.js";
import { runTranscript } from "./transcript.js";

const block = (info: string, ...lines: string[]) => [`\`\`\`${info}`, ...lines, "```", ""].join("\n");
const run = (...lines: string[]) => runTranscript(block("console", ...lines), project());

test("files are written, stderr is shown in order, and other blocks are left alone", async () => {
  const repo = project();
  const page = [
    block("text file=a.txt", "one"),
    block("sh", "touch never"),
    block("console", "$ echo two >&2; cat a.txt", "two", "one", "$ touch ran; exit 3  # exit 3"),
  ];
  await runTranscript(page.join("\n"), repo);
  expect([repo.exists("ran"), repo.exists("never")]).toEqual([true, false]);
});

test("a short hash stands for one real hash, in output and in commands", async () => {
  await run("$ git rev-parse HEAD", "abcd…", "$ git cat-file -t abcd…", "commit", "$ git rev-parse HEAD", "abcd…");
});

test.each([
  ["other output", ["$ echo a", "b"], /output of: echo a/],
  ["output that is not shown", ["$ echo a"], /output of: echo a/],
  ["an unannounced failure", ["$ false"], /exit of: false/],
  ["an announced failure that succeeds", ["$ true  # exit 1"], /exit of: true/],
  ["a wildcard for what is no hash", ["$ echo word", "abcd…"], /output of: echo word/],
  ["one name for two hashes", ["$ git rev-parse HEAD HEAD:", "abcd…", "abcd…"], /output of: git/],
  ["two names for one hash", ["$ git rev-parse HEAD HEAD", "abcd…", "1234…"], /output of: git/],
  ["a hash that was never shown", ["$ echo abcd…"], /No earlier output/],
  ["output before any command", ["a", "$ true"], /must start with a command/],
])("%s fails the page", async (_, lines, message) => {
  await expect(run(...lines)).rejects.toThrow(message);
});

test("a page with nothing to run fails", async () => {
  await expect(runTranscript("# Title\n", project())).rejects.toThrow(/no command/);
});
