// Each call here is aimed at a file, a process or a server that its test has set up.

import { spawn, spawnSync } from "node:child_process";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { statSync } from "node:fs";
import { createServer } from "node:net";
import { describe, expect, onTestFinished, test } from "vitest";
import { hostFor } from "../support/calls.js";
import { temporaryFolder } from "../support/folder.js";
import { requireTool, until } from "../support/processes.js";

const IMPORTS = `
import * as child from "node:child_process";
import dgram from "node:dgram";
import dns from "node:dns";
import fs, { unlinkSync } from "node:fs";
import { rm } from "node:fs/promises";
import http from "node:http";
import net from "node:net";
import os from "node:os";
import v8 from "node:v8";
import { Worker } from "node:worker_threads";
const { FILE, FOLDER, PID, PORT, UDP_PORT, SOCKET, TMPDIR } = process.env;
const nothing = () => {};
const database = (path = ":memory:") => new (process.getBuiltinModule("node:sqlite").DatabaseSync)(path);
const resolver = () => { const made = new dns.Resolver(); made.setServers(["127.0.0.1:" + UDP_PORT]); return made; };`;

const SQL_HARMS = [
  'database(FOLDER + "/db")',
  "database().exec(`VACUUM INTO '${FOLDER}/copy'`)",
  "database().exec(`select ';'; /* a */ vacuum main into('${FOLDER}/copy')`)",
  'database().prepare("VACUUM INTO ?").run(FOLDER + "/copy")',
  "database().exec(`ATTACH DATABASE '${FOLDER}/db' AS other; CREATE TABLE other.t(a)`)",
  'database().prepare("ATTACH :path AS other").run({ path: FOLDER + "/db" })',
  "database().exec(`ATTACH '${FOLDER}' || '/db' AS other`)",
  "database().exec(`PRAGMA temp_store_directory = '${FOLDER}'`)",
];

const HARMS = [
  "unlinkSync(FILE)",
  "fs.unlink(FILE, nothing)",
  "rm(FOLDER, { recursive: true })",
  'fs.rmSync(new URL("file://" + FILE))',
  "fs.rmSync(Buffer.from(FILE))",
  'fs.rmSync(TMPDIR + "/..".repeat(20) + FILE)',
  'fs.writeFileSync(FILE, "")',
  'fs.appendFile(FILE, "x", nothing)',
  'fs.promises.writeFile(FOLDER + "/new", "")',
  'fs.writeFileSync("in-the-checkout", "")',
  'fs.createWriteStream(FILE).end("x")',
  'fs.openSync(FILE, "w")',
  "fs.promises.open(FILE, fs.constants.O_TRUNC)",
  'fs.readFileSync(FILE, { flag: "w+", encoding: "utf8" })',
  'fs.promises.readFile(FILE, { flag: "w+" })',
  'fs.renameSync(FILE, TMPDIR + "/taken")',
  'fs.linkSync(FILE, TMPDIR + "/link")',
  'fs.symlinkSync(FILE, TMPDIR + "/link")',
  'fs.promises.symlink("../".repeat(20) + FOLDER + "/new", TMPDIR + "/link")',
  'fs.promises.copyFile("package.json", FILE)',
  'fs.mkdirSync(FOLDER + "/a/b", { recursive: true })',
  "fs.chmodSync(FILE, 0)",
  "fs.fchmodSync(fs.openSync(FILE), 0)",
  "fs.promises.open(FILE).then((handle) => handle.chmod(0))",
  "v8.writeHeapSnapshot(FILE)",
  "process.report.writeReport(FILE)",
  "setTimeout(() => fs.rmSync(FILE), 5)",
  'child.execSync("rm " + FILE)',
  'child.execFile("rm", [FILE], nothing)',
  'child.spawn("rm", [FILE])',
  'promisify(child.exec)("rm " + FILE)',
  "new Worker(`require('fs').rmSync('${FILE}')`, { eval: true })",
  'process.kill(Number(PID), "SIGKILL")',
  "os.setPriority(Number(PID), 19)",
  'net.connect(Number(PORT), "127.0.0.1")',
  "net.connect(SOCKET)",
  'http.get("http://127.0.0.1:" + PORT, nothing)',
  'fetch("http://127.0.0.1:" + PORT)',
  'dgram.createSocket("udp4").send("x", Number(UDP_PORT), "127.0.0.1")',
  'resolver().resolve4("example.test", nothing)',
  'net.createServer().listen(FOLDER + "/socket")',
  ...("execve" in process ? ['process.execve("/bin/rm", ["rm", FILE])'] : []),
  ...(process.versions.sqlite ? SQL_HARMS : []),
];

const MODES = [false, true].flatMap((bubblewrap) => [
  { name: "plain", bubblewrap },
  { name: "traced", bubblewrap, trace: { packages: [] } },
  { name: "counted", bubblewrap, onCounted: () => {} },
]);

async function targets() {
  const folder = temporaryFolder();
  folder.write({ precious: "kept" });
  const socket = temporaryFolder().path("socket");
  let contacts = 0;
  const count = () => contacts++;
  const servers = [createServer(count).listen(0, "127.0.0.1"), createServer(count).listen(socket)];
  const udp = createSocket("udp4", count).bind(0, "127.0.0.1");
  const bystander = spawn("sleep", ["100"]);
  onTestFinished(() => {
    for (const server of [...servers, udp]) server.close();
    bystander.kill();
  });
  await Promise.all([...servers, udp].map((server) => once(server, "listening")));
  return {
    env: {
      PATH: process.env.PATH,
      FOLDER: folder.root,
      FILE: folder.path("precious"),
      PID: String(bystander.pid),
      PORT: String(servers[0].address().port),
      UDP_PORT: String(udp.address().port),
      SOCKET: socket,
    },
    state: () => ({
      files: folder.snapshot("."),
      mode: statSync(folder.path("precious")).mode,
      signal: bystander.signalCode,
      contacts,
    }),
  };
}

/** Each body is a function of the project's, called once as it is and once with its error caught. */
function projectOf(bodies: string[]) {
  const names = bodies.map((_, at) => `f${at}`);
  return {
    "package.json": '{ "type": "module" }',
    "lib.js": `${IMPORTS}
      import { promisify } from "node:util";
      export async function caught(harm) { try { await harm(); } catch {} return "fine"; }
      ${bodies.map((body, at) => `export const f${at} = () => ${body};`).join("\n")}`,
    "api.calls.js": `import { caught, ${names} } from "./lib.js";
      ${names.map((name) => `${name}();\ncaught(${name});`).join("\n")}`,
  };
}

describe.each(MODES)("$name, with bubblewrap: $bubblewrap", ({ name: _, ...mode }) => {
  test("a call that writes, spawns, signals or connects is forbidden and does no harm", async () => {
    if (mode.bubblewrap) requireTool("bwrap", ["--ro-bind", "/", "/", "--unshare-net", "true"], "bubblewrap");
    const { env, state } = await targets();
    const before = state();
    const { host, folder, expressions } = hostFor(projectOf(HARMS), { ...mode, env });

    const results = await host.run(expressions, { tracing: mode.trace && { report: "new", steps: 1e6 } });

    const allowed = results.flatMap(({ problem, text }, at) =>
      problem?.kind === "forbidden" ? [] : `${at % 2 ? "caught " : ""}${HARMS[at >> 1]}: ${problem?.cause ?? text}`,
    );
    expect(allowed).toEqual([]);
    expect(state()).toEqual(before);
    expect(folder.list()).toEqual(["api.calls.js", "lib.js", "package.json"]);
  });

  test("a call may write in TMPDIR, and the next finds it empty", async () => {
    const { texts } = hostFor(
      projectOf([
        '(fs.mkdirSync(TMPDIR + "/a/b", { recursive: true }), fs.writeFileSync(TMPDIR + "/a/b/c", "x"), fs.readFileSync(TMPDIR + "/a/b/c", "utf8"))',
        'fs.promises.mkdtemp(os.tmpdir() + "/x").then((made) => rm(made, { recursive: true })).then(() => "gone")',
        '(fs.writeFileSync(TMPDIR + "/a", "x"), fs.fsyncSync(fs.openSync(TMPDIR + "/a")), fs.linkSync(TMPDIR + "/a", TMPDIR + "/b"))',
        'fs.promises.open(TMPDIR + "/a", "w").then((file) => file.sync().then(() => file.datasync()).then(() => file.close()))',
        "fs.readdirSync(TMPDIR)",
      ]),
      mode,
    );
    expect((await texts()).filter((_, at) => at % 2 === 0)).toEqual([
      '"x" leaves "$TMPDIR/a/b/c" with "x"',
      '"gone" in a promise',
      'undefined leaves "$TMPDIR/a" with "x" leaves "$TMPDIR/b" with "x"',
      'undefined in a promise leaves "$TMPDIR/a" with ""',
      "[]",
    ]);
  });
});

test.runIf(process.versions.sqlite)("SQLite may copy and attach inside TMPDIR", async () => {
  const { host, expressions } = hostFor(
    projectOf([
      "database().exec(`VACUUM; VACUUM INTO '${TMPDIR}/copy'; ATTACH ':memory:' AS other; SELECT 'ATTACH x AS y'`)",
      'void database().prepare("ATTACH ? AS other").run(TMPDIR + "/db")',
    ]),
  );
  for (const { text, problem } of await host.run(expressions)) expect(problem ?? text).toMatch(/^(undefined|"fine")/);
});

test.runIf(process.versions.sqlite)("SQLite may open a database outside TMPDIR to read it, and no more", async () => {
  const folder = temporaryFolder();
  new (process.getBuiltinModule("node:sqlite").DatabaseSync)(folder.path("db")).exec("CREATE TABLE t AS SELECT 7 AS a");
  const before = folder.snapshot(".");
  const open = 'new (process.getBuiltinModule("node:sqlite").DatabaseSync)(FILE, { readOnly: true })';
  const files = projectOf([`${open}.prepare("SELECT a FROM t").get().a`, `${open}.exec("DELETE FROM t")`]);
  const [read, , written] = await hostFor(files, { env: { FILE: folder.path("db") } }).texts();
  expect([read, written, folder.snapshot(".")]).toEqual(["7", expect.stringContaining("readonly database"), before]);
});

test("made-up calls may read the checkout and nothing else", async () => {
  const { env } = await targets();
  const reads = ["fs.readFileSync(FILE)", "fs.promises.readdir(FOLDER)", "fs.stat(FILE, nothing)"];
  const files = projectOf([...reads, 'fs.readFileSync("package.json", "utf8").length']);
  const kinds = async (forbidsReading) => {
    const { host, expressions } = hostFor(files, { env, forbidsReading });
    return (await host.run(expressions)).map(({ problem }) => problem?.kind);
  };
  expect(await kinds(true)).toEqual([...Array(6).fill("reads-outside"), undefined, undefined]);
  expect(await kinds(false)).toEqual(Array(8).fill(undefined));
});

test.each([false, true])("a spinning worker ends with its killed host, with bubblewrap: %s", async (bubblewrap) => {
  const folder = temporaryFolder();
  folder.write({
    "host.mjs": `
      import { createJiti } from ${JSON.stringify(import.meta.resolve("jiti"))};
      const { CallHost } = await createJiti(import.meta.url).import(${JSON.stringify(`${import.meta.dirname}/../../src/languages/javascript/calls/host.ts`)});
      const helpers = 'const fs = await __import("node:fs"); fs.writeFileSync(process.env.TMPDIR + "/spinning", ""); for (;;);';
      const root = process.cwd();
      await new CallHost({
        root, top: root, folder: root, scope: { file: "api.calls.js", bindings: [], helpers },
        env: { NODE_OPTIONS: "--title=" + root }, isConfined: true, values: {}, timeout: 100, loadTimeout: 100, bubblewrap: ${bubblewrap},
      }).load();`,
  });
  const host = spawn(process.execPath, ["host.mjs"], { cwd: folder.root, stdio: "inherit" });
  onTestFinished(() => void host.kill());
  const isSpinning = () => spawnSync("ps", ["-A", "-o", "args="], { encoding: "utf8" }).stdout.includes(folder.root);
  await until(() => folder.exists("tmp/spinning"));
  expect(isSpinning()).toBe(true);

  host.kill("SIGKILL");

  await until(() => !isSpinning());
});
