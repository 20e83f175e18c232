import { expect, test } from "vitest";
import { expectOutcome, manifest, recorded, sha256 } from "../support/index.js";

const SITE = {
  "vise.toml": manifest({ site: 'ls -A "$VISE_OUT"; cp -R site/. "$VISE_OUT"' }),
  "site/index.html": "home\n",
  "site/old.html": "old\n",
  "site/deep/.steady": "steady\n",
};

test("VISE_OUT starts empty, and its diff names added, removed and changed files", async () => {
  const repo = await recorded(SITE);
  expect(repo.lockfile().probes.site.stdout).toBe(sha256(""));
  expectOutcome(await repo.json("gate"), "green");

  repo.remove("site/old.html");
  repo.write({ "site/index.html": "welcome\n", "site/new.html": "new\n" });
  const reply = await repo.json("verify");
  expectOutcome(reply, "behavior", ["site"]);
  const { diff, got } = reply.failures.site;
  expect(got.tree).toEqual({
    "deep/.steady": sha256("steady\n"),
    "index.html": sha256("welcome\n"),
    "new.html": sha256("new\n"),
  });
  for (const fact of ["old.html", "new.html", "index.html", "welcome"]) expect(diff).toContain(fact);
  expect(diff).not.toContain(".steady");
});

test.for([
  ["the executable bit", "chmod +x site/index.html", "index.html"],
  ["a name", "mv site/old.html site/older.html", "older.html"],
  ["an empty file", ": > site/empty", "empty"],
  ["a tree that is no longer written", "rm -r site && mkdir site", "index.html"],
])("%s alone is red", async ([, change, named]) => {
  const repo = await recorded(SITE);
  await repo.shell(change);
  const reply = await repo.json("verify");
  expectOutcome(reply, "behavior", ["site"]);
  expect(reply.failures.site.diff).toContain(named);
});
