import { readFileSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { parse } from "smol-toml";
import { expect, test } from "vitest";
import { gate } from "../../dist/api.js";
import { formatLockfile } from "../../src/baseline/format-lockfile.js";
import { appendToJournal, recentEntries } from "../../src/baseline/journal.js";
import { parseLockfile } from "../../src/baseline/read-lockfile.js";
import { diffObservations } from "../../src/diff/observations.js";
import { TomlDocument } from "../../src/manifest/document.js";
import { parseManifest } from "../../src/manifest/manifest.js";
import { Refusal } from "../../src/model/failure.js";
import { Capture } from "../../src/process/capture.js";
import { OutputScrubber } from "../../src/run/output-scrubber.js";
import { BUILT_IN_RULES } from "../../src/scrub/rules.js";
import { judgeRuns } from "../../src/verdict/flake-rule.js";
import { manifest, recorded, sha256, temporaryFolder } from "../support/index.js";
import { SEED, times } from "./support.js";

const fixture = (name: string) =>
  readFileSync(new URL(`../fixtures/format-1/project/${name}`, import.meta.url), "utf8");
const runs = (short: number, long: number) => ({ seed: SEED, numRuns: times(short, long) });

const SPLINTERS = [
  ..."\"'[]{}=,.:\\\n\r\0#-1é😀",
  '"""',
  "null",
  "true",
  "1e999",
  "__proto__",
  "constructor",
  "[[probe]]\n",
];

/** The text after a few edits, each of which puts a splinter, or a piece of the text itself, in place of some characters. */
function damaged(text: string) {
  const place = fc.noBias(fc.nat(text.length));
  const piece = fc.tuple(place, fc.nat(80)).map(([from, length]) => text.slice(from, from + length));
  const edit = fc.tuple(place, fc.nat(12), fc.oneof(fc.constantFrom("", ...SPLINTERS), piece));
  return fc
    .array(edit, { minLength: 1, maxLength: 3 })
    .map((edits) => edits.reduce((text, [at, cut, put]) => text.slice(0, at) + put + text.slice(at + cut), text));
}

const byteChange = fc.tuple(fc.noBias(fc.nat()), fc.integer({ min: 1, max: 255 }));

function changed(bytes: Uint8Array, [place, flip]: [number, number]): Buffer {
  const copy = Buffer.from(bytes);
  copy[place % copy.length] ^= flip;
  return copy;
}

/** What a reader gives, or nothing if it refuses with a remedy. Any other error fails the test. */
function unlessRefused<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    expect(error.failure).toMatchObject({ kind: "operator", remedy: expect.stringMatching(/\w/) });
    return undefined;
  }
}

/** Damages the text many times. A reader that refuses nearly all of it, or none, has not been put to the test. */
function expectReadOrRefused<Value>(
  whole: string,
  read: (text: string) => Value,
  check: (value: Value, text: string) => void,
) {
  check(read(whole), whole);
  const settings = runs(1000, 100_000);
  let accepted = 0;
  const property = fc.property(damaged(whole), (text) => {
    const value = unlessRefused(() => read(text));
    if (value === undefined) return;
    accepted++;
    check(value, text);
  });
  fc.assert(property, settings);
  expect(accepted / settings.numRuns).toBeGreaterThan(0.005);
  expect(accepted / settings.numRuns).toBeLessThan(0.5);
}

test("a damaged manifest is refused, or is read with every probe and metric that it declares", () => {
  const commands = ({ probe = [], metric = [] }) => [...probe, ...metric].map(({ id, run }) => [id, run]);
  expectReadOrRefused(
    fixture("vise.toml"),
    (text) => parseManifest(new TomlDocument("vise.toml", text)),
    (read, text) => expect(commands(read)).toEqual(commands(parse(text))),
  );
});

test("a damaged lockfile is refused, or is read with every probe, so that writing it again loses nothing", () => {
  const whole = fixture("vise.lock");
  expect(formatLockfile(parseLockfile(whole))).toBe(whole);
  expectReadOrRefused(whole, parseLockfile, (baseline, text) => {
    expect([...baseline.probes.keys()].sort()).toEqual(Object.keys(JSON.parse(text).probes ?? {}).sort());
    expect(parseLockfile(formatLockfile(baseline))).toEqual(baseline);
  });
});

test("whatever a journal holds, the next entry can be read, and so can the whole ones before", () => {
  const folder = temporaryFolder();
  const entry = (e: string) => ({
    e,
    at: "",
    commit: "c",
    dirty: false,
    verdict: "red",
    counts: { flaky: 0 },
    lock: "l",
  });
  const line = `${JSON.stringify(entry("first"))}\n`;
  const rubbish = fc.oneof(fc.uint8Array(), damaged(line), fc.json()).map((data) => Buffer.from(data));
  const property = fc.property(rubbish, (bytes) => {
    folder.write({ ".vise/journal.jsonl": Buffer.concat([Buffer.from(line), bytes]) });
    appendToJournal(folder.root, entry("last"));
    const entries = [...recentEntries(folder.root)];
    expect([entries.at(0), entries.at(-1)]).toEqual([entry("last"), entry("first")]);
  });
  fc.assert(property, runs(300, 20_000));
});

const OWN = { root: "/project", tmp: ["/scratch/a", "/scratch/b"], port: 4321 };

function observed(bytes: Uint8Array, keep: number, rules = { scrub: [], sort: false }) {
  const kept = new Map<string, Buffer>();
  const intake = new OutputScrubber({ ...rules, timeout: 30, rules: 2 }, OWN, keep, (capture) => {
    const hash = capture.finish();
    kept.set(hash, capture.bytes);
    return { hash, large: capture.truncated };
  });
  const stdout = intake.take(
    Capture.of(Buffer.from(bytes), rules.scrub.length > 0 || rules.sort ? Infinity : keep),
    "stdout",
  );
  return { seen: { exit: 0, stdout, files: new Map() }, failure: intake.finish(), kept };
}

test("one changed byte of an observation is a change of behavior with a diff, also past the bytes that are kept", () => {
  const property = fc.property(
    fc.uint8Array({ minLength: 1, size: "medium" }),
    byteChange,
    fc.nat(120),
    (bytes, change, keep) => {
      const [before, after] = [observed(bytes, keep + 1), observed(changed(bytes, change), keep + 1)];
      expect(judgeRuns(before.seen, [after, after])).toMatchObject({ kind: "behavior" });
      const bytesOf = (hash: string) => before.kept.get(hash) ?? after.kept.get(hash);
      expect(diffObservations(before.seen, after.seen, bytesOf)).toContain("stdout");
    },
  );
  fc.assert(property, runs(1000, 100_000));
});

const NOISE = [
  '{"id":"0b5e3f0a-1111-4222-8333-444455556666","at":"2024-05-06T07:08:09Z"}',
  '{"log":"12 ms /project/a /scratch/a/x :4321 pid 7 a.rb:3:in `f"}',
  "",
].join("\n");
const JSON_RULE = { json: "**.id" };
const RULES = [...BUILT_IN_RULES, { pattern: "pid \\d+", with: "pid N" }, JSON_RULE];

test.each(RULES)("the rule %j accepts whole noise, and masks its part", (rule) => {
  const bytes = Buffer.from(rule === "ansi" ? `\x1b[1m${NOISE}` : NOISE);
  const { seen, failure } = observed(bytes, 999, { scrub: [rule], sort: false });
  expect(failure).toBeUndefined();
  expect(seen.stdout.hash).not.toBe(sha256(bytes));
});

test("no output crashes the scrub rules, and none of them hides a changed word beside its noise", () => {
  const rules = fc.record({ scrub: fc.uniqueArray(fc.constantFrom(...RULES)), sort: fc.boolean() });
  const output = fc.oneof(damaged(`${NOISE}\x1b[1m`), damaged(NOISE), fc.constant(NOISE), fc.uint8Array());
  const property = fc.property(output, rules, (data, rules) => {
    const [yes, no] = ["yes", "no"].map((word) =>
      observed(Buffer.concat([Buffer.from(`{"word":"${word}"}\n`), Buffer.from(data)]), 9999, rules),
    );
    // The only ground for a refusal is a JSON rule on output that is no longer JSON.
    if (data !== NOISE && rules.scrub.includes(JSON_RULE) && yes.failure) return;
    expect([yes.failure, no.failure]).toEqual([undefined, undefined]);
    expect(no.kept.get(no.seen.stdout.hash)?.includes('{"word":"no"}')).toBe(true);
    expect(judgeRuns(yes.seen, [no, no])).toMatchObject({ kind: "behavior" });
  });
  fc.assert(property, runs(500, 50_000));
});

test("through the whole gate, no changed byte of a blob is green, and none of the lockfile hides a regression", async () => {
  const probes = {
    text: "cat word; echo warning >&2",
    file: { run: "mkdir -p out; echo made > out/a", files: ["out/a"] },
  };
  const repo = await recorded({ "vise.toml": manifest(probes), word: "before\n" });
  const neverGreen = (paths: string[]) =>
    fc.asyncProperty(fc.constantFrom(...paths.map((path) => repo.path(path))), byteChange, async (file, change) => {
      const whole = readFileSync(file);
      writeFileSync(file, changed(whole, change));
      const { exit, failures } = await gate({ cwd: repo.root });
      writeFileSync(file, whole);
      expect([1, 2]).toContain(exit);
      expect(failures).not.toHaveProperty("@crash");
    });
  expect((await gate({ cwd: repo.root })).exit).toBe(0);
  const blobs = repo.list(".vise/blobs").map((name) => `.vise/blobs/${name}`);
  await fc.assert(neverGreen(blobs.filter((path) => repo.read(path) !== "")), runs(20, 1000));
  repo.write({ word: "after\n" });
  expect((await gate({ cwd: repo.root })).exit).toBe(1);
  await fc.assert(neverGreen(["vise.lock"]), runs(30, 2000));
});
