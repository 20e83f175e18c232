import { spawn, spawnSync } from "node:child_process";
import { forOperator, Refusal } from "../src/model/failure.js";
import { findProgram } from "../src/util/programs.js";

// The files stay as they are. The network and the processes are private, and all of it dies with this process.
const SANDBOX = ["--dev-bind", "/", "/", "--unshare-net", "--unshare-pid", "--proc", "/proc", "--die-with-parent"];

const ALLOW_NAMESPACES =
  "allow unprivileged user namespaces on this machine, or in its container; on Ubuntu 24.04 and later, as on GitHub's runners, run `sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0`";

/** Runs this very command again inside a bubblewrap sandbox, and gives its exit code. It has printed its own reply. */
export function runIsolated(argv: readonly string[]): Promise<number> {
  const bwrap = requireBubblewrap();
  const end = argv.includes("--") ? argv.indexOf("--") : argv.length;
  const rest = argv.filter((word, index) => word !== "--isolate" || index > end);
  const command = [process.execPath, ...process.execArgv, process.argv[1] ?? "", ...rest];
  // In a group of its own, so that Ctrl-C reaches only this process and there is only one reply.
  const sandbox = spawn(bwrap, [...SANDBOX, "--", ...command], { stdio: "inherit", detached: true });
  return new Promise((resolve, reject) => {
    sandbox.on("error", reject);
    sandbox.on("exit", (code, signal) =>
      code === null
        ? reject(unavailable(`the sandbox was killed by ${signal}`, "run the command again"))
        : resolve(code),
    );
  });
}

/** bubblewrap fails with exit 1, which would read as a verdict, so it is tried out first. */
function requireBubblewrap(): string {
  if (process.platform !== "linux") throw unavailable("--isolate needs Linux", "leave it out here, and use it in CI");
  const bwrap = findProgram("bwrap");
  if (!bwrap)
    throw unavailable("--isolate needs bubblewrap, and bwrap is not on PATH", "install the package bubblewrap");
  const tried = spawnSync(bwrap, [...SANDBOX, "--", "/bin/sh", "-c", ":"], { encoding: "utf8" });
  if (tried.status === 0) return bwrap;
  const cause = `bubblewrap cannot make a sandbox here: ${tried.error?.message ?? tried.stderr.trim()}`;
  throw unavailable(cause, `inside an agent's sandbox, leave --isolate out; elsewhere, ${ALLOW_NAMESPACES}`);
}

function unavailable(cause: string, remedy: string): Refusal {
  return new Refusal("@isolate", forOperator(cause, remedy));
}
