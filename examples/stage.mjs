// The demo's stage: a throwaway git repository, a narrator, and commands that must end as announced.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { styleText } from "node:util";
import { execa } from "execa";
import { onExit } from "signal-exit";

const CLI = fileURLToPath(new URL("../dist/bin/vise.cjs", import.meta.url));
const watched = process.stdout.isTTY;

export const repository = mkdtempSync(join(tmpdir(), "vise-demo-"));
onExit(() => rmSync(repository, { recursive: true, force: true, maxRetries: 3 }));

const paint = (style, text) => (watched && process.stdout.hasColors() ? styleText(style, text) : text);

let scenes = 0;

export async function scene(title) {
  if (watched && scenes > 0) await sleep(1500);
  console.log(`\n${paint(["bold", "cyan"], `${++scenes}. ${title}`)}`);
}

export function say(text) {
  console.log(text);
}

export function fail(reason) {
  console.error(`\n${paint(["bold", "red"], "DEMO FAILED")}: ${reason}`);
  process.exit(1);
}

// The viewer's own git settings (signing, hooks, a missing name) must not decide whether the demo runs.
const inRepository = execa({
  cwd: repository,
  stdin: "ignore",
  env: { GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" },
});

export async function git(...args) {
  const { stdout } = await inRepository("git", ["-c", "user.name=demo", "-c", "user.email=demo@example.com", ...args]);
  return stdout.trim();
}

export async function commit(message) {
  await git("add", "--all");
  await git("commit", "--message", message);
}

/** Runs vise in full view. With `--json` the reply is returned instead of shown. */
export async function vise(args, { exit }) {
  const command = `vise ${args.join(" ")}`;
  const asJson = args.includes("--json");
  console.log(`\n${paint("dim", "$")} ${paint("bold", command)}`);

  const result = await inRepository(process.execPath, [CLI, ...args], {
    stdout: asJson ? "pipe" : "inherit",
    stderr: "inherit",
    reject: false,
  });
  if (result.exitCode !== exit) {
    fail(
      `\`${command}\` should exit ${exit}, but ended with ${result.exitCode ?? result.signal}.\n${result.stdout ?? ""}`,
    );
  }
  console.log(paint("dim", `(exit ${result.exitCode}, ${(result.durationMs / 1000).toFixed(1)} s)`));
  return asJson ? JSON.parse(result.stdout) : undefined;
}

/** Runs the project's own tests, which must pass, and shows only that they did. */
export async function npmTest() {
  console.log(`\n${paint("dim", "$")} ${paint("bold", "npm test")}`);
  const { failed, all } = await inRepository("npm", ["test"], { reject: false, all: true });
  if (failed) fail(`the tests should pass.\n${all}`);
  console.log(all.match(/^\W+(pass|fail) \d+$/gm).join("\n"));
}
