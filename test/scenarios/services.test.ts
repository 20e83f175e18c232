import { expect, test } from "vitest";
import {
  expectOutcome,
  explanation,
  isAlive,
  manifest,
  type Project,
  project,
  recorded,
  until,
} from "../support/index.js";

const API = {
  id: "api",
  // The server is the shell's child, so stopping the shell alone would leave it behind.
  run: 'node server.cjs & echo $! >> "$HOME/pids"; wait',
  ready: 'curl -sf "http://127.0.0.1:$VISE_PORT/ready"',
};

function files({ service = {}, timeout = 30 } = {}) {
  return {
    "vise.toml": manifest(
      { visit: { run: "sh visit.sh", service: "api", scrub: ["port"], timeout } },
      { service: [{ ...API, ...service }] },
    ),
    "visit.sh": 'curl -s "http://127.0.0.1:$VISE_PORT/visit"\n',
    "server.cjs": `let visits = 0;
      require("node:http")
        .createServer(({ url, headers }, response) => response.end(url === "/visit" ? \`hello \${headers.host} #\${++visits}\` : ""))
        .listen(process.env.VISE_PORT, "127.0.0.1");`,
  };
}

function expectAllStopped(repo: Project, started: number) {
  const pids = repo.home.lines("pids").map(Number);
  expect(pids).toHaveLength(started);
  expect(pids.filter(isAlive)).toEqual([]);
}

test("a service is fresh for each pass and rerun, and stops after green and red", async () => {
  const repo = await recorded(files());
  expectAllStopped(repo, 2);
  expectOutcome(await repo.json("gate"), "green");
  expectAllStopped(repo, 3);
  repo.replace("server.cjs", "hello", "goodbye");
  expectOutcome(await repo.json("gate"), "behavior", ["visit"]);
  expectAllStopped(repo, 5);
});

test("a service stops when its probe times out", async () => {
  const repo = project({ ...files({ timeout: 1 }), "visit.sh": "sleep 99" });
  expectOutcome(await repo.json("record"), "fix_probe", ["visit"]);
  expectAllStopped(repo, 1);
});

test.for([
  ["SIGINT", 130],
  ["SIGTERM", 143],
] as const)("a service stops when vise gets %s", async ([signal, exit]) => {
  const repo = project({ ...files(), "visit.sh": 'touch "$HOME/visiting"; sleep 99' });
  const run = repo.start("record");
  await until(() => repo.home.exists("visiting"));
  run.signal(signal);
  expect((await run.finished).exit).toBe(exit);
  expectAllStopped(repo, 1);
});

test.for([
  ["exits", "exit 3"],
  ["never listens", "exec sleep 99"],
])("a service that %s is named, with its last output", async ([, ending]) => {
  const run = `echo $$ >> "$HOME/pids"; cat complaint >&2; ${ending}`;
  const repo = project({ ...files({ service: { run, timeout: 1 } }), complaint: "no database\n" });
  const reply = await repo.json("record");
  expectOutcome(reply, "fix_probe");
  expect(explanation(reply)).toContain("api");
  expect(JSON.stringify(reply.failures)).toContain("no database");
  expectAllStopped(repo, 1);
});

test("a service that dies under its probe is never frozen", async () => {
  const repo = project({ ...files(), "visit.sh": 'kill "$(tail -n 1 "$HOME/pids")"; sleep 0.3' });
  expectOutcome(await repo.json("record"), "fix_probe");
  expect(repo.exists("vise.lock")).toBe(false);
});
