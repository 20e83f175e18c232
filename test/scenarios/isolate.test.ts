import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { expectOutcome, explanation, manifest, pathWith, recorded, requireTool } from "../support/index.js";

const requireSandbox = () =>
  requireTool("bwrap", ["--dev-bind", "/", "/", "--unshare-net", "--unshare-pid", "true"], "bubblewrap");

test("an isolated probe reaches its service, but no server outside", async () => {
  requireSandbox();
  let visits = 0;
  const outside = createServer((_, response) => response.end("outside")).on("request", () => visits++);
  await once(outside.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void outside.close());

  const ask = 'curl -sf "http://127.0.0.1:$VISE_PORT"';
  const repo = await recorded({
    "vise.toml": manifest(
      {
        own: { run: ask, service: "api" },
        other: `curl -sf http://127.0.0.1:${(outside.address() as AddressInfo).port}`,
      },
      { service: [{ id: "api", run: "node server.cjs", ready: ask }] },
    ),
    "server.cjs": 'require("http").createServer((_, r) => r.end("inside")).listen(process.env.VISE_PORT, "127.0.0.1");',
  });
  expect(visits).toBe(2);
  expectOutcome(await repo.json("gate --isolate"), "behavior", ["other"]);
  expect(visits).toBe(2);
});

test("a setsid child dies with an isolated run, and only with that", async () => {
  requireSandbox();
  // Process ids mean nothing across namespaces, so the child shows that it lives by holding a lock.
  const repo = await recorded({ "vise.toml": manifest({ detach: "sh detach.sh" }), "detach.sh": "" });
  repo.write({
    "detach.sh": `setsid flock "$HOME/held" sh -c 'while [ -d "$HOME" ]; do sleep 0.1; done' >/dev/null 2>&1 &
      while flock -n "$HOME/held" true; do sleep 0.02; done`,
  });
  const isHeld = async () => (await repo.shell('flock -n "$HOME/held" true')).exit === 1;

  expectOutcome(await repo.json("gate --isolate"), "green");
  expect(await isHeld()).toBe(false);
  expectOutcome(await repo.json("gate"), "green");
  expect(await isHeld()).toBe(true);
});

test.for([
  ["missing", {}, "install the package"],
  [
    "refused by the system",
    { bwrap: "#!/bin/sh\necho 'bwrap: No permissions to create namespace' >&2; exit 1\n" },
    "user namespaces",
  ],
  [
    "restricted by AppArmor",
    { bwrap: "#!/bin/sh\necho 'bwrap: loopback: Failed RTM_NEWADDR: Operation not permitted' >&2; exit 1\n" },
    "sysctl -w kernel.apparmor_restrict_unprivileged_userns=0",
  ],
] as const)("when bubblewrap is %s, nothing runs", async ([, programs, remedy]) => {
  const repo = await recorded({ "vise.toml": manifest({ note: 'echo ran >> "$HOME/runs"' }) });
  repo.home.write(programs);
  const PATH = `${repo.home.root}:${pathWith("sh", "git", "mkfifo", "ps")}`;
  const reply = await repo.json("gate --isolate", { env: { PATH } });
  expect(reply.exit).toBe(2);
  expect(explanation(reply)).toMatch(/bubblewrap/i);
  expect(explanation(reply)).toContain(remedy);
  expect(repo.home.lines("runs")).toHaveLength(2);
});
