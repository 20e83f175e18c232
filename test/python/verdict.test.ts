import { spawnSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { temporaryFolder } from "../support/index.js";
import { OWN_MODULES } from "../support/vitest.js";
import { CLEAR, PYTHONS, pythonProject } from "./support.js";

const TAX = `"""Taxes."""
RATES = {
    "de": 19,
    "fr": 20,
}
LIMIT = 1000

def tax(net: int, land="de", digits=2):
    if net < 0:
        return -tax(-net, land)
    extra = net * 2 if land == "fr" else 0
    return round(net * RATES[land] / 100 + extra, digits)

def is_large(net):
    return net > LIMIT
`;
const TEST = "from shop.tax import tax\ndef test_tax():\n    assert tax(100, digits=1) == 19\n";
const files = (folder = "") => ({
  [`${folder}shop/__init__.py`]: "",
  [`${folder}shop/tax.py`]: TAX,
  "tests/test_tax.py": TEST,
});
const edit = (from, to) => ["shop/tax.py", from, to];
const HARMLESS = edit("net * RATES[land]", "RATES[land] * net");

test("each change that no test compares is named", async () => {
  const { after } = pythonProject({ ...files(), "requirements.txt": "flask==3.0\n" });
  const edits = [
    edit('"fr": 20', '"fr": 2'),
    edit("1000", "100"),
    edit("digits=2", "digits=0"),
    edit("-tax(", "tax("),
    edit("* 2 if", "* 3 if"),
  ];
  const reply = await after([HARMLESS, ...edits, ["requirements.txt", "3.0", "3.1"]]);
  expect(reply).toMatchObject({ exit: 2, shown: "" });
  expect(reply.open.sort()).toEqual(["requirements.txt", "shop/tax.py:4", "shop/tax.py:6", "shop/tax.py:8,10-11"]);
});

test("comments, types and a new function need no comparing, and a new test earns the verdict", async () => {
  const { repo, after } = pythonProject(files());
  const words = [
    edit("Taxes.", "Tax."),
    edit("net: int", "net: float"),
    edit("def is_large", "def added():\n    return 1\n\n# Large.\ndef is_large"),
  ];
  expect(await after(words)).toMatchObject({ ...CLEAR, lines: { changed: 0 } });
  repo.write({ "tests/test_more.py": "from shop.tax import tax\ndef test_refund():\n    tax(-1)\n" });
  expect(await after([edit("-tax(-net, land)", "-1 * tax(-net, land)")])).toMatchObject(CLEAR);
});

test("a module that no longer loads is a difference, and a weakened test hides nothing", async () => {
  const { after } = pythonProject(files());
  expect((await after([edit("LIMIT =", "import gone\nLIMIT =")])).shown).toContain("No module named 'gone'");
  expect(
    (await after([edit("/ 100", "/ 10"), ["tests/test_tax.py", "assert tax(100, digits=1) == 19", "pass"]])).shown,
  ).toContain("+ 190.0");
});

test("a template that the program reads is no mere doc, and a secret is never saved in a test", async () => {
  const { repo, after } = pythonProject({
    "mail.py":
      'import os\ndef mail():\n    return open("mail.md").read()\ndef header():\n    return "Bearer " + os.environ.get("API_KEY", "")\n',
    "mail.md": "Dear customer\n",
    "test_mail.py": "import mail\ndef test_mail():\n    assert mail.mail()\n    assert mail.header()\n",
  });
  expect((await after([["mail.md", "Dear", "Hi"]])).shown).toMatch(/^mail.md:1 .*Hi customer/);
  const reply = await after([["mail.py", "Bearer", "Token"]], ["--env", "API_KEY", "--save"], {
    API_KEY: "k3141592653589",
  });
  expect(reply.shown).toContain("Token <API_KEY>");
  expect(JSON.stringify(reply) + repo.read("test_mail.py")).not.toContain("3141592653589");
  expect(spawnSync("grep", ["-rl", "3141592653589", repo.env.TMPDIR], { encoding: "utf8" }).stdout).toBe("");
});

test("a module under `tests` that the program imports has to be compared", async () => {
  const { after } = pythonProject({
    ...files(),
    "shop/tests/grade.py": "def grade(points):\n    return points > 50\n",
    "shop/exam.py": "from .tests.grade import grade\n",
  });
  expect((await after([HARMLESS, ["shop/tests/grade.py", "> 50", ">= 50"]])).open).toEqual(["shop/tests/grade.py:2"]);
});

const LAYOUTS = Object.keys(PYTHONS).flatMap((age) =>
  ["", "src/"].flatMap((folder) => ["editable", "copied"].map((install) => [age, folder, install])),
);

test.for(LAYOUTS)(
  "on the %s Python, a package in './%s' that is installed %s in .venv",
  async ([age, folder, install]) => {
    const { repo, after } = pythonProject(files(folder), "/nowhere");
    const made = await repo.shell(
      `${PYTHONS[age]}/bin/python -m venv --without-pip --system-site-packages .venv && echo .venv/lib/*/site-packages`,
    );
    const packages = made.stdout.trim();
    // These are the files that pip leaves for each kind of install.
    repo.write(
      install === "editable"
        ? { [`${packages}/_shop.pth`]: `${repo.path(folder)}\n` }
        : { [`${packages}/shop/__init__.py`]: "", [`${packages}/shop/tax.py`]: TAX },
    );
    const before = repo.snapshot(packages);
    const flags = install === "editable" && age === "oldest" ? ["--no-sandbox"] : [];
    expect(
      (
        await after(
          [
            [`${folder}shop/tax.py`, "+ extra", "+ extra + 0.01"],
            [`${folder}shop/tax.py`, ", digits)", ", 2)"],
          ],
          flags,
        )
      ).shown,
    ).toContain("+ 19.01");
    expect(repo.snapshot(packages)).toEqual(before);
  },
);

test("what keeps the tests from running is named, with a remedy", async () => {
  const { repo, after } = pythonProject({ ...files(), "shop/fast.c": "int one;\n", ".gitignore": "*.so\n" });
  const bare = temporaryFolder();
  await repo.shell(`${PYTHONS.oldest}/bin/python -m venv --without-pip ${bare.root}`);
  expect(await after([HARMLESS], [], { VIRTUAL_ENV: bare.root })).toMatchObject({
    exit: 2,
    next: { detail: expect.stringMatching(/^pytest is not installed for .*pip install/) },
  });
  expect((await after([HARMLESS], ["--", "python3.99", "-m", "pytest"])).next.detail).toMatch(
    /^python3.99 does not start/,
  );

  repo.write({ "shop/fast.so": "built" });
  expect((await after([["shop/fast.c", "one", "two"]])).not_compared).toMatchObject([
    { why: expect.stringContaining("compiled extension") },
  ]);
  repo.git("checkout", ".");
  repo.commit({ "tests/test_tax.py": `import missing_package\n${TEST}` });
  expect(await after([HARMLESS])).toMatchObject({
    exit: 2,
    notes: [expect.stringMatching(/No module named 'missing_package'.*install the project's packages/)],
  });
});

test("a repository with both languages gets one verdict", async () => {
  const { repo, after } = pythonProject({
    ...files(),
    "package.json": '{ "private": true, "scripts": { "test": "node --test" } }',
    "price.js": "exports.price = (n) => n * 2;\n",
    "price.test.js": 'require("node:test")("prices", () => { require("./price.js").price(3); });\n',
  });
  symlinkSync(OWN_MODULES, repo.path("node_modules"));
  expect(await after([HARMLESS, ["price.js", "n * 2", "n + n"]])).toMatchObject({ ...CLEAR, tests: 2 });
  const { differences } = await after([edit("/ 100", "/ 10"), ["price.js", "n * 2", "n * 3"]]);
  expect([...new Set(differences.flatMap(({ at }) => at))].sort()).toEqual(["price.js:1", "shop/tax.py:12"]);
});
