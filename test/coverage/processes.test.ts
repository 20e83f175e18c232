import { expect, test } from "vitest";
import { expectOutcome, freeze, manifest, project } from "../support/index.js";
import { lines, marked } from "./support.js";

const ROUTES = `const GREETING = "hello"; // load
exports.answer = function answer(path) { // ran
  if (path === "/bye") { // ran
    return "bye"; // missed
  }
  return GREETING; // ran
};
`;
const SERVER = `const { answer } = require("./routes.js");
require("node:http").createServer((request, response) => response.end(answer(request.url))).listen(process.env.VISE_PORT, "127.0.0.1");
`;
const get = (path: string) =>
  `node -e 'fetch("http://127.0.0.1:" + process.env.VISE_PORT + "${path}").then((r) => r.text()).then(console.log)'`;

test.each([
  ["that the signal ends", "node server.js", ""],
  ["behind a wrapper", "sh -c 'node server.js; true'", ""],
  ["that shuts down by itself", "node server.js", 'process.on("SIGTERM", () => process.exit());'],
  ["that ignores the signal", "node server.js", 'process.on("SIGTERM", () => {});'],
])("a service %s", async (_how, run, handler) => {
  const service = [{ id: "api", run, ready: get("/") }];
  const hello = { run: get("/"), service: "api" };
  const repo = project({
    "vise.toml": manifest({ hello }, { service }),
    "routes.js": ROUTES,
    "server.js": SERVER + handler,
  });
  expect((await repo.json("coverage --all")).files["routes.js"]).toEqual(marked(ROUTES));
  if (run !== "node server.js" || handler) return;

  await freeze(repo);
  repo.replace("routes.js", '"bye";', "'bye';");
  repo.replace("routes.js", '"hello"', "'hello'");
  expectOutcome(await repo.json("gate"), "green");
  expect((await repo.json("coverage")).files).toEqual({ "routes.js": lines({ load_only: [1], not_executed: [4] }) });
  repo.write({ "vise.toml": manifest({ hello, bye: { run: get("/bye"), service: "api" } }, { service }) });
  expect((await repo.json("coverage")).files).toEqual({ "routes.js": lines({ load_only: [1], executed: [4] }) });
});

test("wrappers, child processes, workers and what is left in the background all count", async () => {
  const say = "console.log(1);\n";
  const repo = project({
    "vise.toml": manifest({
      npm: "npm run --silent start",
      child: `node -e 'require("child_process").spawnSync(process.execPath, ["child.js"], { env: {} })'`,
      worker: `node -e 'new (require("worker_threads").Worker)("./worker.js")'`,
      background: 'node background.js > "$VISE_TMP/up" & until [ -s "$VISE_TMP/up" ]; do sleep 0.05; done',
      options: { run: "./tool", env: { NODE_OPTIONS: "--require ./preloaded.js" } },
    }),
    "package.json": '{ "scripts": { "start": "node start.js" } }',
    ...Object.fromEntries(["start", "child", "worker", "preloaded"].map((name) => [`${name}.js`, say])),
    "background.js": "setInterval(console.log, 10, 1);\n",
    tool: `#!/usr/bin/env node\n${say}`,
  });
  repo.home.write({ ".npmrc": "update-notifier=false\n" });
  expect(await repo.json("coverage --all")).toMatchObject({ percent: 100, counts: { executed: 6 }, notes: [] });
});

test("a process that was killed before it could write is named", async () => {
  const run = 'node a.js > "$VISE_TMP/up" & until [ -s "$VISE_TMP/up" ]; do sleep 0.05; done; kill -9 $!';
  const repo = project({ "vise.toml": manifest({ brutal: run }), "a.js": "setInterval(console.log, 10, 1);\n" });
  expect((await repo.json("coverage --all")).notes).toEqual([expect.stringContaining("brutal was killed")]);
});

test("a probe keeps its input, its exit code and its signals", async () => {
  const repo = project({
    "vise.toml": manifest({ a: { run: "node a.js; [ $? = 143 ] && node b.js; exit 3", stdin: "in" } }),
    in: "yes",
    "a.js": 'process.kill(process.pid, "SIGTERM");\nsetTimeout(() => {}, 60000);\n',
    "b.js": 'if (require("fs").readFileSync(0, "utf8") === "yes")\n  console.log(1);\n',
  });
  expect((await repo.json("coverage --all")).files["b.js"]).toEqual(lines({ executed: [1, 2] }));
});

test("LCOV from any program is merged over the probes, with the lines that continue a statement", async () => {
  const report = (one: number, five: number) =>
    `printf 'TN:\\r\\nSF:%s\\r\\nDA:1,${one}\\r\\nDA:5,${five}\\r\\nDA:6,0\\r\\nend_of_record\\r\\n' "$PWD/a.rb" > "$VISE_COVERAGE/any"`;
  const repo = project({
    "vise.toml": manifest({ first: report(1, 0), second: report(0, 7) }),
    "a.rb": "puts(\n  1, # (\n)\n# Two\nputs 2\nputs 3\n",
    "b.rb": "puts 4\n",
  });
  expect(await repo.json("coverage --all")).toMatchObject({
    files: { "a.rb": lines({ executed: [1, 2, 5], not_executed: [6] }) },
    unmeasured: ["b.rb"],
  });
  expect((await repo.json("coverage --line a.rb:5")).line.probes).toEqual(["second"]);
});
