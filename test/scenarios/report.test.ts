import { marked } from "marked-15.0.12";
import { expect, test } from "vitest";
import { GREETER, manifest, recorded } from "../support/index.js";

const pageData = (html) => JSON.parse(/id="data">(.*)<\/script>/.exec(html)[1]);

test.each([
  ["verify", 1, "GATE RED"],
  ["record --preview", 0, "vise record --accept"],
  ["diff HEAD~1", 0, "DIFF — 1 change"],
])("%s writes Markdown and HTML, into a new folder", async (command, exit, phrase) => {
  const repo = await recorded(GREETER);
  repo.commit({ "greeting.txt": "goodbye\n" });
  if (command.startsWith("diff")) {
    await repo.vise(`record --accept ${(await repo.json("record --preview")).candidate}`);
    repo.commit();
  }
  for (const name of ["out/new/report.md", "out/new/report.HTML"]) {
    expect(await repo.vise(`${command} --report ${name}`)).toMatchObject({ exit });
    expect(repo.read(name)).toContain(phrase);
  }
  expect(repo.read("out/new/report.md")).toContain("```diff\n@@ stdout, line 1 @@\n- hello\n+ goodbye\n```");
  const [{ members }] = pageData(repo.read("out/new/report.HTML")).entries;
  expect(members).toMatchObject([{ id: "greet" }]);
  expect(members[0].panes[0].rows).toMatchObject([
    { before: { spans: [["hello", true]] }, after: { spans: [["goodbye", true]] } },
  ]);
});

test("output stays text in Markdown", async () => {
  const rest = "```\n<b>bold</b> @someone [link](page) | ##[error]x\n";
  const repo = await recorded({ ...GREETER, "greeting.txt": `::error::x\n\`\`\`\`\nhello\n${rest}` });
  repo.write({ "greeting.txt": `::error::x\n\`\`\`\`\n\x1b[31m<img>\n${rest}` });
  await repo.vise("verify --report out/report.md");
  const markdown = repo.read("out/report.md");
  const html = marked.parse(markdown);
  expect(html).toContain("&lt;b&gt;bold&lt;/b&gt; @someone");
  expect(html.replace(/<code[^>]*>[^<]*<\/code>/g, "")).not.toMatch(/<(b|a|img)\b|@someone/);
  expect(markdown).not.toMatch(/^\s*::|##\[/m);
  expect(markdown).not.toContain("\x1b");
});

test("Markdown fits a comment and counts what it leaves out; the page says where a diff is cut", async () => {
  const ids = Array.from({ length: 60 }, (_, at) => `p${at}`);
  const run = (id) => `seq 300 | sed "s/$/ $(cat word)${id}/"`;
  const repo = await recorded({
    "vise.toml": manifest(Object.fromEntries(ids.map((id) => [id, run(id)]))),
    word: "a".repeat(100),
  });
  repo.write({ word: "b".repeat(100) });
  await repo.vise("verify --report out/report.md");
  const markdown = repo.read("out/report.md");
  expect(markdown.length).toBeLessThan(65_000);
  const [, leftOut] = /Left out to fit a comment: (\d+) more groups/.exec(markdown);
  expect(markdown.match(/^### /gm).length + Number(leftOut)).toBe(60);

  await repo.vise("verify --report out/report.html");
  const { entries } = pageData(repo.read("out/report.html"));
  expect(entries[59].members[0].panes[0].rows.at(-1)).toBe("Cut here: 100 more lines, 100 of them changed");
});

test.each(["vise.toml/report.md", "folder.md"])("--report %s is refused before anything runs", async (path) => {
  const repo = await recorded({ "vise.toml": manifest({ ran: 'echo >> "$HOME/ran"' }), "folder.md/file": "" });
  repo.home.remove("ran");
  expect((await repo.json(`verify --report ${path}`)).next.action).toBe("fix_invocation");
  expect(repo.home.exists("ran")).toBe(false);
});

test.each(["verify --report ../spec.md", "coverage --all --lcov ../vise.lock"])(
  "%s may not overwrite the operator's file",
  async (args) => {
    const probes = { pin: { run: "cat spec.md", expect: { stdout: "spec.md" } } };
    const repo = await recorded({ "vise.toml": manifest(probes), "spec.md": "Spec\n", "below/file": "" });
    expect((await repo.json(args, { cwd: "below" })).next.detail).toContain("the operator's");
    expect(repo.git("status", "--porcelain")).toBe("");
  },
);

test("a page that cuts a diff names a command that compares the same two sides", async () => {
  const repo = await recorded({ "vise.toml": manifest({ long: "echo short" }) });
  repo.git("tag", "before");
  repo.commit({ "vise.toml": manifest({ long: "seq 21000" }) });
  const commandIn = async (command: string) => {
    await repo.vise(`${command} --report ${repo.home.path("page.html")}`);
    return /"command":"vise (.*?)"/.exec(repo.home.read("page.html"))?.[1] ?? "";
  };
  expect((await repo.vise(await commandIn("record --preview"))).stdout).toContain("\n+ 21000\n");
  await repo.vise("record --i-reviewed-the-diff");
  repo.commit();
  expect((await repo.vise(await commandIn("diff before"))).stdout).toContain("\n+ 21000\n");
});
