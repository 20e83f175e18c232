import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { Folder, IGNORE_LINES, manifest, project, until } from "../../support/index.js";
import { changesOn, greeter, loop, REFACTOR, scripted, unrecorded } from "../support.js";

const ONCE = ["--no-baseline", "--max-attempts", "1"];

test("the checks run on what the commit installs and builds, and a commit that does not install fails", async () => {
  const scripts = { postinstall: "cp source built" };
  const repo = project({
    ".gitignore": "node_modules/\nbuilt\n",
    "package.json": JSON.stringify({ dependencies: { dep: "file:dep-1.tgz" }, scripts }),
    source: "old\n",
  });
  repo.home.write({ ".npmrc": "offline=true\nupdate-notifier=false\n" });
  for (const major of [1, 2]) {
    const packed = JSON.stringify({ name: "dep", version: `${major}.0.0` });
    repo.home.write({ [`${major}/package/package.json`]: packed, [`${major}/package/says`]: `dep ${major}\n` });
  }
  await repo.shell(`for v in 1 2; do tar czf dep-$v.tgz -C ~/$v package; done
    npm install --no-audit && git add -A && git commit -qm Lock`);

  const agent = `echo new > source; echo patched >> node_modules/dep/says; cat > ~/prompt
    case $VISE_ATTEMPT in
      0) npm pkg set dependencies.dep=file:dep-2.tgz ;;
      *) npm install --package-lock-only --ignore-scripts --no-audit ;;
    esac`;
  const reply = await scripted(repo, agent, "--no-baseline", "--verify", "cat node_modules/dep/says built >> ~/seen");
  expect(repo.home.read("seen")).toBe("dep 2\nnew\n");
  expect(reply.timeline.map(({ verdict }) => verdict)).toEqual(["fail", "pass"]);
  expect(repo.home.read("prompt")).toContain("in a fresh clone of the work, `npm ci");
});

test("the checks see the commit's files, the operator's links and contracts, and nothing else", async () => {
  const repo = await unrecorded({ ".gitattributes": "* text=auto\n", ".gitignore": `${IGNORE_LINES}*.local\n` });
  repo.git("config", "core.fileMode", "false");
  repo.git("branch", "release");
  repo.write({ "env.local": "linked\n", "rule.local": "ignored contract\n", "rule.txt": "contract\r\n" });
  const agent = String.raw`mkdir empty node_modules; touch node_modules/x mine.local excluded tool; chmod +x tool
    printf 'a\r\n' > crlf; info=$(git rev-parse --git-common-dir)/info; mkdir -p $info
    echo excluded >> $info/exclude; echo 'crlf eol=crlf' >> $info/attributes
    git update-index --assume-unchanged test.sh; echo hidden > test.sh; rm env.local`;
  const check =
    "{ ls; cat crlf test.sh env.local rule.*; test -x tool && echo runs; git rev-list --count release..; } > ~/seen";
  const files = ["--link", "env.local", "--contract", "rule.local", "--contract", "rule.txt"];
  const reply = await scripted(repo, agent, ...ONCE, ...files, "--verify", check);
  const names = ["crlf", "env.local", "rule.local", "rule.txt", "src", "test.sh", "tool", "vise.toml"];
  const contents = ["a", "hidden", "linked", "ignored contract", "contract"];
  expect(repo.home.read("seen")).toBe(`${[...names, ...contents, "1"].join("\n")}\n`);
  expect(reply.reason).toBe("every check passed");
  expect(new Folder(reply.worktree).exists("mine.local")).toBe(true);
  expect(existsSync(join(dirname(reply.worktree), "clone"))).toBe(false);
});

/** Kills a run in its first check, and edits its worktree as a person would. */
async function killedAndEdited(...flags: string[]) {
  const repo = await unrecorded({ ".gitignore": `${IGNORE_LINES}*.local\n` });
  const check = "test -e ~/checking || { touch half-written ~/checking; sleep 99; }";
  const args = ["--agent-cmd", REFACTOR, "--verify", check, ...flags];
  const running = repo.start(["loop", "run", "Simplify greet", ...args]);
  await until(() => repo.home.exists("checking"));
  running.signal("SIGKILL");
  await running.finished;
  const worktree = new Folder((await repo.json("loop status")).runs[0].worktree);
  const edits = { "test.sh": "mended\n", "new.txt": "new\n", "notes.local": "notes\n" };
  worktree.write(edits);
  const reply = await loop(repo, args);
  expect(worktree.snapshot(...Object.keys(edits))).toEqual(edits);
  return { repo, reply, worktree };
}

test("edits made after a kill in a check survive, and are checked and committed with the work", async () => {
  const { repo, reply } = await killedAndEdited("--no-baseline");
  expect(changesOn(repo, reply.branch)).toBe("A\tnew.txt\nM\tsrc/greet.sh\nM\ttest.sh");
});

test("edits made after a kill in the fork's check stay in that worktree, which is named", async () => {
  const { reply, worktree } = await killedAndEdited();
  expect(reply).toMatchObject({ passed: true, stderr: expect.stringContaining(`stays in ${worktree.root}`) });
});

test("an outcome that passed runs again once the baseline has gained an unmet pin", async () => {
  const repo = await greeter();
  const first = await scripted(repo, REFACTOR, ...ONCE);
  const pin = '\n[[probe]]\nid = "bye"\nrun = "cat bye; true"\nexpect.stdout = "bye.spec"\n';
  repo.commit({ "vise.toml": repo.read("vise.toml") + pin, "bye.spec": "Bye\n" });
  await repo.vise("record --i-reviewed-the-diff");
  repo.commit();
  const second = await scripted(repo, `${REFACTOR}; echo Bye > bye`, ...ONCE);
  expect([first.passed, second.passed, second.already]).toEqual([true, true, undefined]);
  expect(changesOn(repo, second.branch)).toBe("A\tbye\nM\tsrc/greet.sh");
});

test("the flakes that the agent met count toward the rerun limit in the clone", async () => {
  const repo = await greeter({ "vise.toml": manifest({ greet: "sh src/greet.sh Ada; ! rm ~/noise 2>/dev/null" }) });
  const reply = await scripted(repo, `${REFACTOR}; for try in 1 2; do touch ~/noise; vise gate; done; true`, ...ONCE);
  expect(reply).toMatchObject({ state: "void", reason: expect.stringContaining("a third is refused") });
});
