import { expect, test } from "vitest";
import { readManifest } from "../../src/manifest/manifest.js";
import { manifest, refusalFrom, temporaryFolder } from "../support/index.js";

const HEADER = "[vise]\nversion = 1\n";
const probeWith = (keys: object) => manifest({ a: { run: "true", ...keys } });
const MIB = 1024 * 1024;

test.each([
  { fault: "broken syntax", text: `${HEADER}[[probe]]\nid = "a\n`, cause: /(line |:)4\b/ },
  {
    fault: "a misspelled key",
    text: `${HEADER}[[probe]]\nid = "a"\nrun = "true"\ntimeuot = 5\n`,
    cause: /(?=.*timeuot)(?=.*timeout)(?=.*(line |:)6\b)/s,
  },
  { fault: "a misspelled table", text: `${HEADER}[[probes]]\nid = "a"\n`, cause: /probes.*\bprobe\b/s },
  {
    fault: "two probes with one id",
    text: `${HEADER}[[probe]]\nid = "twin"\nrun = "true"\n[[probe]]\nid = "twin"\nrun = "false"\n`,
    cause: /(?=.*twin)(?=.*\b[34]\b)(?=.*\b[67]\b)/s,
  },
  {
    fault: "a metric with a probe's id",
    text: manifest({ twin: "true" }, { metric: [{ id: "twin", run: "echo 1" }] }),
    cause: /twin/,
  },
  { fault: "a list left open", text: `${HEADER}[[probe]]\ndeps = ["a",\n\n\n`, cause: /:4: .*at: deps = / },
  {
    fault: "an invalid pattern",
    text: probeWith({ scrub: [{ pattern: "pid (", with: "" }] }),
    cause: /pattern|regular expression/i,
  },
  { fault: "an unknown scrub rule", text: probeWith({ scrub: ["uid"] }), cause: /uuid/ },
  { fault: "an unknown service", text: probeWith({ service: "shop" }), cause: /unknown service "shop"/ },
  { fault: "no content", text: "", cause: /version|\[vise\]/ },
  { fault: "a newer version", text: manifest({ a: "true" }, { vise: { version: 2 } }), cause: /version/ },
  { fault: "no command", text: manifest({ a: {} }), cause: /\brun\b/ },
  { fault: "an id with a space", text: manifest({ "my probe": "true" }), cause: /\bid\b/ },
  { fault: "a reserved id", text: manifest({ fingerprint: "true" }), cause: /reserved/ },
  { fault: "a timeout of zero", text: probeWith({ timeout: 0 }), cause: /timeout/ },
  { fault: "a fractional timeout", text: probeWith({ timeout: 1.5 }), cause: /timeout/ },
  { fault: "a pinned variable", text: probeWith({ env: { TZ: "Asia/Tokyo" } }), cause: /TZ/ },
  { fault: "a path outside the project", text: probeWith({ files: ["out/../../elsewhere"] }), cause: /elsewhere/ },
  { fault: "a path in git's state", text: probeWith({ files: [".git/index"] }), cause: /\.git\/index/ },
  { fault: "a path in vise's state", text: probeWith({ files: ["./vise.lock"] }), cause: /vise\.lock/ },
  {
    fault: "an enforced metric with no version_cmd",
    text: manifest({ a: "true" }, { metric: [{ id: "m", run: "echo 1", enforce: "no-regress" }] }),
    cause: /version_cmd/,
  },
  { fault: "keep over 64 MiB", text: manifest({ a: "true" }, { vise: { keep: 64 * MIB + 1 } }), cause: /keep/ },
  { fault: "UTF-16", text: Buffer.from(`\ufeff${probeWith({})}`, "utf16le"), cause: /UTF-/ },
  { fault: "Latin-1", text: Buffer.from(manifest({ a: "echo café" }), "latin1"), cause: /UTF-8/ },
])("a manifest with $fault is refused with its cause", ({ text, cause }) => {
  const folder = temporaryFolder();
  folder.write({ "vise.toml": text });
  expect(refusalFrom(() => readManifest(folder.root))).toEqual({
    key: "manifest",
    kind: "operator",
    detail: expect.stringMatching(cause),
  });
});

test.each([
  ['[vise]\nversion = "1"\n', "drop the quotes around 1"],
  [`${HEADER}jobs = "4"\n`, "drop the quotes around 4"],
  [`${HEADER}keep = "1_024"\n`, "drop the quotes around 1_024"],
  [probeWith({ timeout: "5" }), "drop the quotes around 5"],
  [probeWith({ expect: { exit: "0" } }), "drop the quotes around 0"],
  [probeWith({ sort: "false" }), "drop the quotes around false"],
  [probeWith({ sort: "1" }), "correct that line"],
  [probeWith({ timeout: "5s" }), "correct that line"],
  [probeWith({ deps: "1" }), "correct that line"],
])("quotes are blamed only where they are the mistake: %j", (text, remedy) => {
  const folder = temporaryFolder();
  folder.write({ "vise.toml": text });
  expect(refusalFrom(() => readManifest(folder.root)).detail).toContain(remedy);
});
