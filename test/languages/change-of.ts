import { JavaScriptChange } from "../../src/languages/javascript/change/index.js";
import { ModuleGraph } from "../../src/languages/javascript/source/module-graph.js";
import { TestFiles } from "../../src/languages/javascript/tests/test-files.js";
import { temporaryFolder } from "../support/index.js";

/** `edits` has each file's new text, a text in it with its replacement, or null to delete it. */
export function changeOf(files, edits) {
  const edited = Object.entries({ ...files, ...edits }).flatMap(([path, edit]) =>
    edit === null ? [] : [[path, Array.isArray(edit) ? files[path].replace(...edit) : edit]],
  );
  const [old, now] = [files, Object.fromEntries(edited)].map((all) => {
    const folder = temporaryFolder();
    folder.write(all);
    const surroundings = { prefix: "", programs: [], changed: new Set() };
    const tests = new TestFiles(new ModuleGraph(folder.root, Object.keys(all)), surroundings);
    return { folder, tests, top: folder.root, root: folder.root };
  });
  const changes = Object.keys(edits).map((path) => ({ path }));
  const sides = { old, new: now };
  return { sides, change: new JavaScriptChange({ old: old.tests, new: now.tests }, changes, false) };
}
