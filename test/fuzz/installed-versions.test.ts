import { expect, test } from "vitest";
import { firstStale } from "../../src/fuzz/installed-versions.js";

test.for([
  ["an upgrade that is not installed", true, "package.json", ["1.0.0", "2.0.0", "1.0.0"], "1.0.0"],
  ["an upgrade that is installed", true, "package.json", ["1.0.0", "2.0.0", "2.0.0"], undefined],
  ["an upgrade that is installed halfway", true, "package.json", ["1.0.0", "2.1.0", "2.0.0"], "2.0.0"],
  ["a downgrade that is not installed", true, "package.json", ["2.0.0", "1.0.0", "2.0.0"], "2.0.0"],
  ["an indirect upgrade that is not installed", true, "bill@1.0.0", ["1.0.0", "1.0.1", "1.0.0"], "1.0.0"],
  ["a package that the change leaves alone", true, "package.json", ["1.1.0", "1.1.0", "1.0.0"], undefined],
  ["a package that is left out, as for production", true, "package.json", ["1.0.0", "2.0.0", ""], undefined],
  ["no lockfile, and a version in the old range", false, "package.json", ["1.5.0", "2.3.0", "1.2.0"], "1.2.0"],
  ["no lockfile, and a version in the new range", false, "package.json", ["1.5.0", "2.3.0", "2.1.0"], undefined],
  ["no lockfile, and an indirect dependency", false, "bill@1.0.0", ["1.0.0", "1.0.1", "1.0.0"], undefined],
] as const)("%s", ([, isLocked, user, versions, found]) => {
  const [old, wanted, installed] = versions.map((version) => (version ? [[user, "tax", version]] : []));
  expect(firstStale({ old, wanted, isLocked }, installed)?.found).toBe(found);
});
