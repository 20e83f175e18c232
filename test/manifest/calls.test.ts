import { expect, test } from "vitest";
import { TomlDocument } from "../../src/manifest/document.js";
import { parseManifest } from "../../src/manifest/manifest.js";
import { OperatorFiles } from "../../src/manifest/operator-files.js";
import { manifest } from "../support/index.js";

const parsed = (probes) => parseManifest(new TomlDocument("vise.toml", manifest(probes)));

test.for([
  [{ calls: "a.js", run: "true" }, "probe.run is for a command, and does not go with calls"],
  [{ calls: "a.js", each: "*" }, "probe.each is for a command"],
  [{ run: "true", sandbox: false }, "probe.sandbox is for a probe with calls"],
  [{ calls: "../a.js" }, "must be a relative path inside the project"],
  [{ cals: "a.js" }, "unknown key probe.cals"],
])("%j is refused", ([keys, message]) => {
  expect(() => parsed({ api: keys })).toThrow(message);
});

test("a calls file is the operator's", () => {
  const files = new OperatorFiles(parsed({ api: { calls: "./probes/a.js" } }), undefined);
  expect([files.includes("probes/a.js"), files.includes("probes/b.js")]).toEqual([true, false]);
});
