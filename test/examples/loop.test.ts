import { fileURLToPath } from "node:url";
import { test } from "vitest";
import { runTranscript } from "../docs/transcript.js";
import { Folder, Project } from "../support/index.js";

test("the loop's example does what its README shows", () => {
  const example = new Folder(fileURLToPath(new URL("../../examples/loop", import.meta.url)));
  const repo = new Project();
  repo.write(example.snapshot("."));
  return runTranscript(example.read("README.md"), repo);
});
