import { join } from "node:path";
import { expect, test } from "vitest";
import { expectOutcome, Folder, freeze, manifest, project } from "../support/index.js";
import { OWN_MODULES } from "../support/vitest.js";

const launcher = (bin: string) => ({ svgo: `#!/bin/sh\nexec node "${join(OWN_MODULES, bin)}" "$@"\n` });

test("svgo goes from noisy to frozen with the rules that record prints, and its upgrade is red", async () => {
  const repo = project({
    ...new Folder(join(OWN_MODULES, "feather-icons/dist")).snapshot("icons"),
    ...launcher("svgo-3.3.2/bin/svgo"),
    "vise.toml": manifest({ icons: { run: './svgo -f icons -o "$VISE_OUT"', deps: ["icons"] } }),
  });
  const { exit, output } = await repo.vise("record");
  expect(exit, output).toBe(3);
  expect(repo.exists("vise.lock")).toBe(false);
  const rules = output.match(/^\s*(scrub|sort) = .*/gm)?.join("\n");
  expect(rules, output).toContain('"duration"');

  repo.commit({ "vise.toml": `${repo.read("vise.toml")}${rules}\n` });
  await freeze(repo);
  expectOutcome(await repo.clone().json("gate"), "green");

  repo.write(launcher("svgo-4.0.0/bin/svgo.js"));
  const reply = await repo.json("verify");
  expectOutcome(reply, "behavior", ["icons"]);
  const { expect: frozen, got } = reply.failures.icons;
  expect(Object.keys(got.tree).sort()).toEqual(repo.list("icons"));
  expect(Object.keys(frozen.tree).filter((path) => frozen.tree[path] !== got.tree[path])).toHaveLength(287);

  expect(reply.groups).toHaveLength(1);
  const { stdout } = await repo.vise("verify");
  expect(stdout.match(/^\+ .*viewBox/gm), stdout).toHaveLength(1);
  expect(stdout.split("\n").length, stdout).toBeLessThanOrEqual(30);
});
