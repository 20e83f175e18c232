// Each boundary at which a test is observed, with a mistake that the test itself passes.

import { existsSync, readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { application, CLEAR, showing } from "./support.js";

const HEAD =
  'const { test, before, after, mock } = require("node:test"); const assert = require("node:assert"); const app = require("./app.js");\n';
const withTest = (source, body, more = {}) =>
  application("node --test", {
    "app.js": source,
    "app.test.js": `${HEAD}test("it", async (t) => {\n${body}\n});`,
    ...more,
  });
const edit = (from, to) => [["app.js", from, to] as const];

test("callbacks, mocks, changed arguments, the order of events, and state", async () => {
  const { after } = withTest(
    `exports.Cart = class Cart extends require("node:events") {
      total = 0; _seen = []; #sealed = 1;
      add(item, done) { this.total += item.price; this._seen.push(item); this.emit("added", item.name, 1); this.emit("changed"); done("ok"); }
      get isEmpty() { return this._seen.length === 0; }
    };`,
    `const cart = new app.Cart();
    cart.on("added", (name) => {});
    cart.on("changed", () => {});
    cart.add({ name: "tea", price: 2 }, mock.fn());`,
  );
  expect(await after(edit("+= item", "-= item"))).toMatchObject(
    showing(/as the test ends \| - total: 2 \+ total: -2$/),
  );
  expect(await after(edit("item.name, 1", "item.name, 2"))).toMatchObject(
    showing(/:6 .*on\("added"\) \| - \[1\]: 1 \+ \[1\]: 2$/),
  );
  expect(await after(edit('"ok"', '"OK"'))).toMatchObject(showing(/mock.fn\(\) \| - \[0\]: "ok" \+ \[0\]: "OK"$/));
  expect(await after(edit("done(", "item.price = 0; done("))).toMatchObject(showing(/argument 1 of cart.add/));
  expect(await after(edit("=== 0", "!== 0"))).toMatchObject(showing(/- isEmpty: true \+ isEmpty: false$/));
  expect(
    await after(edit(/this.emit\("added".*"changed"\);/, 'this.emit("changed"); this.emit("added", item.name, 1);')),
  ).toMatchObject(showing(/the order of the callbacks/));
  expect(
    await after([
      ["app.js", /_seen/g, "_items"],
      ["app.js", "#sealed = 1;", "#closed = 2; #helper() {}"],
    ]),
  ).toMatchObject(CLEAR);
});

test("TypeScript's private members and an unexported class are no caller's business", async () => {
  const { after } = application("vitest run --globals", {
    "counter.ts": `class Counter { private count = 0; constructor(protected readonly step: number) {}
      bump(): number { return this.count += this.step; } }
      export const counter = (step: number) => new Counter(step);`,
    "counter.test.ts":
      'import { counter } from "./counter";\ntest("it", () => { const made = counter(2); [1].forEach((n: number) => made.bump()); });',
  });
  const closure = "export function counter(step: number) { let sum = 0; return { bump: () => (sum += step) }; }";
  expect(await after([["counter.ts", /.*/s, closure]])).toMatchObject(CLEAR);
  expect(await after([["counter.ts", "+= this", "-= this"]])).toMatchObject(showing(/made.bump\(\) \| - 2 \+ -2$/));
});

test("output, files whichever way they are written, commands, and a program that the test starts", async () => {
  const { after } = withTest(
    `const fs = require("node:fs"); const { execSync } = require("node:child_process");
    exports.run = (folder) => {
      console.log("saving");
      fs.writeFileSync(folder + "/a.json", JSON.stringify({ size: 1 }));
      execSync("sh ./write.sh " + folder);
      execSync("true --force");
    };`,
    `app.run(require("node:fs").mkdtempSync(require("node:os").tmpdir() + "/notes-"));
    require("node:child_process").execFileSync(process.execPath, ["cli.js"], { stdio: "ignore", env: {} });`,
    { "write.sh": 'echo one > "$1/b.txt"', "cli.js": 'console.error("done at " + new Date().toISOString());' },
  );
  expect(await after(edit("console.log", "console.error"))).toMatchObject(showing(/stdout \| - "saving\\n"/, /stderr/));
  expect(await after(edit("size: 1", "size: 2"))).toMatchObject(
    showing(/file \/tmp\/notes-XXXXXX\/a.json \| - content.size: 1 \+ content.size: 2/),
  );
  expect(await after(edit("--force", "--dry-run"))).toMatchObject(showing(/the command sh .*--force.*--dry-run/));
  expect(await after([["write.sh", "one", "two"]])).toMatchObject(
    showing(/b.txt \| - content: "one\\n" \+ content: "two\\n"/),
  );
  expect(await after([["cli.js", "done", "over"]])).toMatchObject(showing(/:4 .*stderr \| - "done at .*"over at/));
  const atomic =
    'fs.writeFileSync(folder + "/draft", JSON.stringify({ size: 1 })); fs.renameSync(folder + "/draft", folder + "/a.json");';
  expect(await after(edit(/fs.writeFileSync.*/, atomic))).toMatchObject({ ...CLEAR, masked: 0 });
});

test("requests through fetch and axios, under msw and to a real server", async () => {
  const { after } = withTest(
    `const axios = require("axios");
    exports.sync = async (base) => {
      await fetch(base + "/a", { method: "POST", credentials: "include", body: '{"n":1}' });
      await axios.put(base + "/b", { n: 2 }, { headers: { "x-key": "k" } });
    };`,
    `const server = require("node:http").createServer((_, response) => response.end()).listen(0);
    await app.sync("http://localhost:" + server.address().port);
    server.close(); server.closeAllConnections();
    const { http, HttpResponse } = require("msw");
    const mocked = require("msw/node").setupServer(http.all("*", () => new HttpResponse()));
    mocked.listen();
    await app.sync("http://notes.invalid/mocked");
    mocked.close();`,
  );
  expect(await after(edit('"include"', '"omit"'))).toMatchObject(
    showing(/POST \/a \| - options.credentials: "include" \+/),
  );
  expect(
    await after(edit('base + "/b", { n: 2 }', 'base + "/b", { n: base.includes("mocked") ? 3 : 2 }')),
  ).toMatchObject(showing(/PUT \/mocked\/b \| - body.n: 2 \+ body.n: 3/));
  expect(await after(edit("{ n: 2 }", "{ n: 1 + 1 }"))).toMatchObject({ ...CLEAR, masked: 0 });
});

const SQLITE = (open) => `const db = ${open};
  db.exec("CREATE TABLE users (id, owner, made DEFAULT (strftime('%H:%M:%f') || hex(randomblob(8))))");
  exports.add = (id) => db.prepare("INSERT INTO users (id, owner) VALUES (?, 0) RETURNING *").get(id);
  exports.remove = (id) => void db.prepare("DELETE FROM users WHERE id = ? AND owner = 0").run(id);`;

async function expectSqlite(open, path) {
  const { after, repo } = withTest(SQLITE(open), 'app.add("ann");\napp.remove("ann");');
  if (path) repo.env.PATH = `${path}:${repo.env.PATH}`;
  expect(await after(edit(" AND owner = 0", ""))).toMatchObject(
    showing(/:4 app.remove\("ann"\) \| SQL \| - sql: "DELETE.*owner = 0" \+/),
  );
  expect(await after(edit(".run(id)", ".run(id.toUpperCase())"))).toMatchObject(
    showing(/- parameters\[0\]: "ann" \+ parameters\[0\]: "ANN"/),
  );
  expect(await after(edit("WHERE id", "  WHERE   id"))).toMatchObject({
    ...CLEAR,
    masked: expect.toSatisfy((count) => count > 0),
  });
}

test("better-sqlite3, with times and ids that the database makes", () =>
  expectSqlite('new (require("better-sqlite3"))(":memory:")', undefined));

test("node:sqlite", () => {
  const folder = new URL("../../.cache/node-24/bin", import.meta.url).pathname;
  expect(existsSync(folder), "run .ci/tools").toBe(true);
  return expectSqlite('new (require("node:sqlite").DatabaseSync)(":memory:")', folder);
});

test("pg, against a PostgreSQL that each run gets afresh", async () => {
  const programs = `/usr/lib/postgresql/${readdirSync("/usr/lib/postgresql").sort().at(-1)}/bin`;
  const manifest = `[vise]\nversion = 1\n\n[[service]]\nid = "db"\ntimeout = 100
    run = '${programs}/initdb -N -U app -A trust "$TMPDIR/data" && cd "$TMPDIR/data" && openssl req -new -x509 -nodes -subj /CN=db -out server.crt -keyout server.key && exec ${programs}/postgres -l -F -D "$TMPDIR/data" -k "$TMPDIR" -p "$VISE_PORT"'
    ready = '${programs}/pg_isready -h 127.0.0.1 -p "$VISE_PORT" -U app'`;
  const { after } = withTest(
    `exports.add = async (title, ssl) => {
      const client = new (require("pg").Client)({ ssl, host: "127.0.0.1", port: process.env.VISE_PORT, user: "app", database: "postgres" });
      await client.connect();
      await client.query("CREATE TEMP TABLE notes (id uuid DEFAULT gen_random_uuid(), at timestamptz DEFAULT now(), title text, tag text)");
      const { rows } = await client.query("INSERT INTO notes (title, tag) VALUES ($1, $2) RETURNING id, at, title", [title, ssl ? "safe" : "new"]);
      await client.end();
      return rows[0];
    };`,
    'assert.equal((await app.add("tea")).title, "tea"); await app.add("tea", { rejectUnauthorized: false });',
    { "vise.toml": manifest },
  );
  expect(await after(edit('"new"', "null"))).toMatchObject(
    showing(/SQL \| - parameters\[1\]: "new" \+ parameters\[1\]: null$/),
  );
  expect(await after(edit('"safe"', "null"))).toMatchObject(showing(/SQL \| - parameters\[1\]: "safe"/));
  expect(await after(edit("rows[0]", "rows.at(0)"))).toMatchObject(CLEAR);
}, 300_000);

test("mysql2, against its own stand-in for a server", async () => {
  const { after } = withTest(
    `const mysql = require("mysql2");
    exports.rename = async (title) => {
      const server = mysql.createServer((peer) => {
        peer.on("error", () => {}).on("query", () => peer.writeOk());
        peer.serverHandshake({ protocolVersion: 10, serverVersion: "8", connectionId: 1, statusFlags: 2, characterSet: 8, capabilityFlags: 0xffffff });
      });
      await new Promise((done) => server.listen(0, "127.0.0.1", done));
      const client = mysql.createConnection({ host: "127.0.0.1", port: server._server.address().port, user: "app" });
      await client.promise().query("UPDATE notes SET title = ? WHERE id = 1", [title]);
      client.destroy();
      server.close();
    };`,
    'await app.rename("tea");',
  );
  expect(await after(edit(" WHERE id = 1", ""))).toMatchObject(
    showing(/SQL \| - sql: .*WHERE id = 1" \+ sql: .*'tea'"$/),
  );
});

test("real timers keep their order and their times, and a changed delay shows", async () => {
  const { after } = withTest(
    "exports.retry = (report) => new Promise((done) => { const start = Date.now(); setTimeout(() => report(Date.now() - start), 30); setTimeout(done, 31); });",
    "await app.retry((waited) => {});",
  );
  // The pause makes Node fire the later timer first, as a busy machine does.
  const slow =
    "setTimeout(done, 31); Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20); setTimeout(() => report(Date.now() - start), 30);";
  expect(await after(edit(/setTimeout.*31\);/, slow))).toMatchObject({ ...CLEAR, masked: 0 });
  expect(await after(edit("30)", "3)"))).toMatchObject(showing(/- \[0\]: 30 \+ \[0\]: 3$/));
});

test("a variable that is passed reaches both sides and is masked, and no other does", async () => {
  const { after, repo } = withTest(
    "exports.header = () => [process.env.API_KEY, process.env.OTHER].join();",
    "app.header();",
  );
  const env = { API_KEY: "k-3141592653", OTHER: "o-2718281828" };
  const reply = await after(
    edit(".join()", '.join(" ")'),
    ["--env", "API_KEY", "--report", repo.home.path("report.md")],
    env,
  );
  expect(reply).toMatchObject(showing('app.test.js:3 app.header() | - "<API_KEY>," + "<API_KEY> "'));
  expect(JSON.stringify(reply) + repo.home.read("report.md")).not.toMatch(/3141592653|2718281828/);
  expect((await after(edit("join", "toString"), ["--env", "UNSET"])).next.detail).toMatch(
    /"UNSET", which is not set; export/,
  );
});
