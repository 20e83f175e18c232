import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { probe } from "vise";
import { expect, onTestFinished, test } from "vitest";
import { parseLog } from "../src/commits.js";
import { renderNotes, renderTitle, writeRelease } from "../src/notes.js";

probe.files("render", "cases/*.txt", ({ text }) => renderNotes(parseLog(text)));

// The date stands still inside a probe.
probe("title", () => renderTitle("2.0.0"));

test("release", async () => {
  const folder = mkdtempSync(join(tmpdir(), "release-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeRelease(folder, "2.0.0", parseLog("feat!: drop Node 18"));
  await expect(folder).toMatchBaselineTree("files");
});
