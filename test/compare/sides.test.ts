import { chmodSync, existsSync, readdirSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { until } from "../support/index.js";
import { printed, setup, sidesOf, withPackage } from "./sides.js";

/** Every path with its kind, mode, time and content. */
const LISTING = `find . -name node_modules -prune -o -printf '%p %y %m %T@ %l\\n' -type f ! -path './.git/*' -exec cksum {} + | sort`;
const FILES = { "a.txt": "a\n", "lib/b.txt": "b\n", "lib/deep/c.txt": "c\n" };

describe.for([true, false])("with a sandbox: %s", (sandbox) => {
  test("the new side has the changes and nothing that git ignores", async () => {
    const repo = withPackage({ ...FILES, "run.sh": "", "gone/only.txt": "only\n", "moved.txt": "moved\n" });
    repo.git("mv", "moved.txt", "lib/moved.txt");
    repo.git("rm", "-rq", "gone", "lib/deep");
    repo.write({ "a.txt": "A\n", "lib/deep": "now a file\n", "new/é.txt": "new\n", ".env": "KEY=1", "out/x": "" });
    chmodSync(repo.path("run.sh"), 0o755);
    symlinkSync("a.txt", repo.path("link"));
    const sides = await sidesOf(repo, { sandbox });
    const show = "ls -A . lib | xargs; cat a.txt node_modules/dep/index.js";
    expect(await printed(sides.old, show)).toBe(
      ".: .git .gitignore a.txt gone lib moved.txt node_modules package.json run.sh lib: b.txt deep\na\ninstalled\n",
    );
    expect(await printed(sides.new, `${show} link lib/deep new/*; ./run.sh`)).toBe(
      ".: .git .gitignore a.txt lib link new node_modules package.json run.sh lib: b.txt deep moved.txt\nA\ninstalled\nA\nnow a file\nnew\n",
    );
    const times = "find . -name node_modules -prune -o -name alternates -o -printf '%T@\\n' | sort -u";
    sides.old.write(new Map([["lib/more/d.txt", "d"]]));
    for (const side of [sides.old, sides.new]) expect(await printed(side, times)).toBe("1577836800.0000000000\n");
    expect(await printed(sides.new, "git log --format=%s && git commit -qam More")).toBe("Change\n");
  });

  test("checkpoints nest, and undo whatever a command did", async () => {
    const repo = withPackage(FILES);
    repo.write({ "a.txt": "A\n" });
    const { new: side } = await sidesOf(repo, { sandbox });
    const list = () => printed(side, `${LISTING} | grep -v alternates`);
    const [first, before] = [await side.checkpoint(), await list()];
    side.write(new Map(Object.entries({ "lib/b.txt": "instrumented\n", "lib/deep/c.txt": undefined })));
    await side.build(setup("mkdir out && cp lib/b.txt out"));
    const [second, built] = [await side.checkpoint(), await list()];
    const wreck = `git commit -qam x; echo B > a.txt; rm -rf out package.json; mv lib lib2; ln -s lib2 lib; mkdir -p x/y package.json
      mkfifo pipe; touch "$(printf 'x\\377')"; chmod 0 x/y x; echo '[core' >> .git/config`;
    for (const [restore, listing] of [
      [second, built],
      [first, before],
      [second, built],
    ] as const) {
      await printed(side, wreck);
      await restore();
      expect(await list()).toBe(listing);
    }
  });

  test("a later run finds the side as it was made, with its build and its memory", async () => {
    const repo = withPackage(FILES);
    const build = setup("mkdir out && cp a.txt out && od -N8 /dev/urandom > out/id");
    const run = async (text) => {
      repo.write({ "a.txt": text });
      const sides = await sidesOf(repo, { sandbox });
      const memory = readdirSync(sides.old.memory);
      writeFileSync(join(sides.old.memory, "note"), "");
      const seen = [];
      for (const side of [sides.old, sides.new]) {
        await side.build(build);
        await side.build(build);
        seen.push(await printed(side, "cat out/* lib/b.txt; ls; echo spoilt | tee left lib/b.txt out/id"));
      }
      sides.close();
      return { memory, old: seen[0], new: seen[1] };
    };
    const first = await run("one\n");
    expect(await run("one\n")).toEqual({ ...first, memory: ["note"] });
    expect(await run("two\n")).toEqual({ old: first.old, new: expect.stringMatching(/^two\n/), memory: ["note"] });
  });

  test("what a build writes among the packages is the side's, until its input changes", async () => {
    const repo = withPackage(FILES);
    for (const text of ["one\n", "one\n", "two\n"]) {
      repo.write({ "a.txt": text });
      const sides = await sidesOf(repo, { sandbox });
      for (const side of [sides.old, sides.new]) await side.build(setup("cat a.txt >> node_modules/dep/index.js"));
      expect(await printed(sides.old, "cat node_modules/dep/index.js")).toBe("installed\na\n");
      expect(await printed(sides.new, "cat node_modules/dep/index.js")).toBe(`installed\n${text}`);
      sides.close();
    }
    expect(repo.read("node_modules/dep/index.js")).toBe("installed\n");
  });

  test("no command gets a cache among the packages from the user, or from another command", async () => {
    const repo = withPackage();
    repo.write({ "node_modules/.tmp/users": "" });
    const { old } = await sidesOf(repo, { sandbox });
    const run =
      "mkdir -p node_modules/.tmp node_modules/.cache && ls node_modules/.[ct]* | xargs && touch node_modules/.cache/x";
    await old.build(setup(`${run} node_modules/dep/x`));
    expect(await printed(old, run)).toBe("node_modules/.cache: node_modules/.tmp:\n");
    expect(repo.list("node_modules/.tmp")).toEqual(["users"]);
  });

  test("a command has the fixed variables, those that are passed, and empty folders", async () => {
    const repo = withPackage();
    vi.stubEnv("SECRET", "hidden");
    vi.stubEnv("WANTED", "passed");
    const { old } = await sidesOf(repo, { sandbox, passed: ["WANTED"] });
    const run =
      'echo "$SECRET,$WANTED,$OWN,$TZ,$HOME,$PWD"; cd $TMPDIR; cat ~/x x kept/x 2>&-; echo $OWN | tee ~/x x >kept/x';
    const line = (own) => `,passed,${own},UTC,${old.seen.home},${old.seen.root}\n`;
    expect(await printed(old, run, { env: { OWN: "1" }, caches: ["kept"] })).toBe(line(1));
    expect(await printed(old, run, { env: { OWN: "2" }, caches: ["kept"] })).toBe(`${line(2)}1\n`);
    expect([old.isConfined, old.seen.root]).toEqual([sandbox, sandbox ? repo.root : old.root]);
  });

  test("a command ends at its limit or when it is stopped, and the end of its output is kept", async () => {
    const { old } = await sidesOf(withPackage(), { sandbox });
    expect(await old.run({ run: "sleep 100", seconds: 0.1 })).toMatchObject({ ending: { kind: "timed-out" } });
    const stopper = new AbortController();
    const running = old.run({ run: "touch started; sleep 100", seconds: 100, stop: stopper.signal });
    await until(() => existsSync(join(old.root, "started")));
    stopper.abort();
    expect(await running).toMatchObject({ ending: { kind: "killed" } });
    const { ending, output } = await old.run({ run: "seq 100000; echo last >&2; exit 3", seconds: 60 });
    expect([ending, output.length, output.slice(-12)]).toEqual([{ kind: "exited", code: 3 }, 65_536, "100000\nlast\n"]);
  });

  test("services start afresh for each command, on the same ports for both sides", async () => {
    const service = (id) =>
      `[[service]]\nid = "${id}"\nrun = "node server.js"\nready = "node get.js $VISE_PORT"\nenv = { NAME = "${id}" }\n`;
    const repo = withPackage({
      "vise.toml": `[vise]\nversion = 1\n${service("api")}${service("my-db")}`,
      "server.js": `const { NAME, VISE_PORT, VISE_TMP } = process.env;
        require("fs").mkdirSync(VISE_TMP + "/data");
        require("net").createServer((socket) => socket.end(NAME + " ")).listen(VISE_PORT, "127.0.0.1");`,
      "get.js": 'require("net").connect(process.argv[2], "127.0.0.1").pipe(process.stdout);',
    });
    const sides = await sidesOf(repo, { sandbox });
    const ask = "for port in $VISE_PORT $VISE_PORT_API $VISE_PORT_MY_DB; do node get.js $port; done; echo $port";
    const [old, now] = await Promise.all(
      [sides.old, sides.new].map((side) => printed(side, ask, { withServices: true })),
    );
    expect(old).toMatch(/^api api my-db \d+\n$/);
    expect([now, await printed(sides.old, ask, { withServices: true })]).toEqual([old, old]);
  });

  test.for([
    ['run = "echo no database; exit 4"\nready = "false"', "exited with code 4 (no database)"],
    ['run = "sleep 100"\nready = "sleep 100"\ntimeout = 1', "was not ready after 1 s"],
    ['run = "sleep 100"\nready = "no-such-program"', "has a ready command that was not found"],
  ])("a service that fails is refused: %s", async ([table, cause]) => {
    const repo = withPackage({ "vise.toml": `[vise]\nversion = 1\n[[service]]\nid = "db"\n${table}\n` });
    const { old } = await sidesOf(repo, { sandbox });
    await expect(old.run({ run: "true", seconds: 60, withServices: true })).rejects.toMatchObject({
      failure: { cause: `the service db ${cause}`, remedy: expect.stringContaining("$VISE_PORT") },
    });
  });
});

test("a changed file has the line endings of the others", async () => {
  const repo = withPackage(FILES);
  repo.git("config", "core.autocrlf", "true");
  repo.write({ "a.txt": "A\n" });
  const sides = await sidesOf(repo);
  expect(await printed(sides.old, "cat a.txt lib/b.txt")).toBe("a\r\nb\r\n");
  expect(await printed(sides.new, "cat a.txt lib/b.txt")).toBe("A\r\nb\r\n");
});

test("a change of line endings alone reaches the new side", async () => {
  const repo = withPackage(FILES);
  repo.write({ "a.txt": "a\r\n" });
  expect(await printed((await sidesOf(repo)).new, "cat a.txt")).toBe("a\r\n");
});

test("the new side has the edits in a submodule", async () => {
  const [library, repo] = [withPackage(FILES), withPackage()];
  repo.git("-c", "protocol.file.allow=always", "submodule", "add", "--quiet", library.root, "vendor");
  repo.commit();
  repo.write({ "vendor/a.txt": "A\n", "vendor/new.txt": "new\n" });
  repo.git("-C", "vendor", "rm", "-rq", "lib");
  const sides = await sidesOf(repo);
  const show = "cd vendor; ls | xargs; cat a.txt; git log --format=%s";
  expect(await printed(sides.old, show)).toBe("a.txt lib package.json\na\nChange\n");
  expect(await printed(sides.new, show)).toBe("a.txt new.txt package.json\nA\nChange\n");
});

test("a build that goes by times sees what was written since the last one", async () => {
  const { old } = await sidesOf(withPackage(FILES));
  const build = setup("[ -e built ] && [ ! a.txt -nt built ] || cp a.txt built");
  await old.build(build);
  old.write(new Map([["a.txt", "instrumented\n"]]));
  await old.build(build);
  expect(await printed(old, "cat built")).toBe("instrumented\n");
});

test("a side that is in use is neither shared nor pruned, and an old one is pruned", async () => {
  const repo = withPackage(FILES);
  const first = await sidesOf(repo);
  const age = ({ top }) => utimesSync(dirname(top), 0, 0);
  age(first.old);
  const second = await sidesOf(repo);
  expect(second.old.top).not.toBe(first.old.top);
  expect(await printed(first.old, "cat a.txt")).toBe("a\n");
  second.close();
  age(second.old);
  repo.commit();
  await sidesOf(repo);
  expect([second.old.top, second.new.top].map(existsSync)).toEqual([false, true]);
});

test("a submodule that the user has not fetched stays empty", async () => {
  const [library, repo] = [withPackage(FILES), withPackage()];
  repo.git("-c", "protocol.file.allow=always", "submodule", "add", "--quiet", library.root, "vendor");
  repo.commit();
  repo.git("submodule", "deinit", "--quiet", "vendor");
  repo.write({ "a.txt": "a\n" });
  expect(await printed((await sidesOf(repo)).old, "ls -A vendor | wc -l")).toBe("0\n");
});
