import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { causeOf, idOf } from "../../compare/causes/cause.js";
import { DEFAULT_CALLS_ID } from "../../languages/javascript/calls/calls-file.js";
import type { Manifest } from "../../manifest/manifest.js";
import type { ProbeSpec } from "../../manifest/schema.js";
import { misuse } from "../../model/failure.js";
import { MANIFEST } from "../../model/paths.js";
import type { Next } from "../../reply/envelope.js";
import { probeForSaved } from "../../scenarios/commands/stdin-probe.js";
import type { Finding, Target } from "../../scenarios/target.js";
import { withTests } from "../../scenarios/tests/save.js";
import type { SavedTest } from "../../scenarios/tests/suite.js";
import { Secrets } from "../../secrets/secrets.js";
import { countOf, listOf } from "../../text/phrases.js";
import { ifPresent, writeWithFolders } from "../../util/files.js";
import { append } from "../../util/lists.js";
import { appendTable, callsTable, entryText, setupTable, tomlString } from "../add/draft.js";
import { addIgnoreLines, GITIGNORE } from "../init/ignore-lines.js";
import type { Setting } from "./compare-once.js";
import type { Rounds } from "./rounds.js";
import { withoutValues } from "./secrets.js";

export const BARE_MANIFEST = "[vise]\nversion = 1\n";
const WHY_UNSAVED =
  "since vise found no assertion that passes on the old code alone, so assert that difference by hand";

/** Writes a test for each cause that one can show, and adds the other findings to their probes. */
export async function saveFindings(setting: Setting, { causes, comparisons }: Rounds): Promise<Next> {
  const secrets = new Secrets(setting.project.root);
  const hasNoSecret = ({ text }: SavedTest): boolean =>
    secrets.masked(withoutValues({ text }, setting.options.env)).text === text;
  const tests = causes.flatMap(({ saved }) => saved ?? []).filter(hasNoSecret);
  const byFile = new Map<string, SavedTest[]>();
  for (const test of tests) append(byFile, test.file, test);
  const written = [...byFile].flatMap(([file, some]) =>
    writeTests(join(setting.project.top, file), some) ? file : [],
  );
  const unsaved = causes.filter(
    ({ saved, findings }) => findings.length === 0 && !(saved && tests.includes(saved) && written.includes(saved.file)),
  );
  const byName = new Map<string, [Target, Finding[]]>();
  for (const [target, { findings }] of comparisons.flatMap(({ found }) => [...found])) {
    const [first, earlier] = byName.get(target.name) ?? [target, []];
    byName.set(target.name, [
      first,
      [...earlier, ...findings.filter(({ isInContract }) => isInContract || setting.options.strict)],
    ]);
  }
  const places = causeOf(causes[0]?.edits ?? []).at.map(({ file, line }) => `${file}:${line}`);
  const details = [
    ...(written.length > 0 ? [`saved a failing test in ${listOf(written)}`] : []),
    ...(await addToProbes(setting, new Map(byName.values()))),
    ...(unsaved.length > 0
      ? [`no ordinary test could be written for ${listOf(unsaved.map(({ edits }) => idOf(edits)))}, ${WHY_UNSAVED}`]
      : []),
  ];
  const undoing =
    places.length > 0 && causes.length === 1
      ? `undo the edit at ${listOf(places)}`
      : "undo each edit that is not intended";
  return { action: "revert", detail: `${details.join("; ") || "nothing was saved"}; ${undoing}` };
}

/** False where the user has edited the file since the run began. */
function writeTests(path: string, tests: readonly SavedTest[]): boolean {
  const before = tests[0]?.before ?? "";
  const current = ifPresent(() => readFileSync(path, "utf8"));
  if (current?.replaceAll("\r\n", "\n") !== before.replaceAll("\r\n", "\n")) return false;
  const text = withTests(before, tests);
  writeFileSync(path, current === before ? text : text.replace(/\r?\n/g, current.includes("\r\n") ? "\r\n" : "\n"));
  return true;
}

/** It declares a probe for the findings that none can take. */
async function addToProbes(
  { project, manifest, commit, sides }: Setting,
  found: ReadonlyMap<Target, readonly Finding[]>,
): Promise<string[]> {
  const { root } = project;
  const setup = sides.setups.new;
  const files: string[] = [];
  let leftOut = 0;
  for (const [target, findings] of found) {
    const all = [...new Set(findings.map(({ input }) => input))];
    const inputs = all.length > 0 && target.recordable ? await target.recordable(all, root) : all;
    leftOut += all.length - inputs.length;
    if (inputs.length === 0) continue;
    const isUndeclared = findings.some(({ probe }) => probe === undefined);
    if (isUndeclared && [...manifest.probe, ...manifest.metric].some(({ id }) => id === DEFAULT_CALLS_ID))
      throw taken(DEFAULT_CALLS_ID, "make a calls file with `vise capture ID`, then save again");
    const command = missingCommand(manifest, findings[0]?.probe);
    files.push(...target.save(inputs, root));
    if (command) appendTable(root, MANIFEST, commandTable(command));
    if (!isUndeclared) continue;
    if (!existsSync(join(root, MANIFEST))) {
      writeWithFolders(join(root, MANIFEST), BARE_MANIFEST);
      // The recording that comes next leaves files that must not be committed.
      if (await addIgnoreLines(project)) files.push(GITIGNORE);
    }
    files.push(MANIFEST);
    if (setup && !manifest.setup) appendTable(root, MANIFEST, setupTable(setup));
    appendTable(root, MANIFEST, callsTable(DEFAULT_CALLS_ID, target.name));
  }
  const record = `vise record --new --at ${commit.slice(0, 12)}`;
  return [
    ...(leftOut > 0 ? [`left out ${countOf(leftOut, "call")} whose result depends on the order of calls`] : []),
    ...(files.length > 0 ? [`saved in ${listOf(files)}; the operator freezes the old results with \`${record}\``] : []),
  ];
}

/** The probe that must be declared before the findings of this one can be recorded. */
function missingCommand(manifest: Manifest, id: string | undefined): ProbeSpec | undefined {
  const source = manifest.probe.find((spec) => spec.id === id);
  const wanted = source && probeForSaved(source);
  if (!wanted || !hasId(manifest, wanted.id)) return wanted;
  if (manifest.probe.some((spec) => spec.id === wanted.id && spec.each === wanted.each)) return undefined;
  throw taken(wanted.id, "rename that entry, then save again");
}

function commandTable(spec: ProbeSpec): string {
  const inline = (pairs: string[][]): string | false =>
    pairs.length > 0 && `{ ${pairs.map(([name = "", value]) => `${tomlString(name)} = ${value}`).join(", ")} }`;
  const more = {
    timeout: spec.timeout,
    serial: spec.serial,
    env: inline(Object.entries(spec.env).map(([name, value]) => [name, tomlString(value)])),
    matrix: inline(
      Object.entries(spec.matrix ?? {}).map(([name, all]) => [name, `[${all.map(tomlString).join(", ")}]`]),
    ),
  };
  return [entryText(spec), ...Object.entries(more).flatMap(([key, value]) => (value ? `${key} = ${value}` : []))].join(
    "\n",
  );
}

function hasId({ probe, calls, metric }: Manifest, id: string): boolean {
  return [...probe, ...calls, ...metric].some((entry) => entry.id === id);
}

function taken(id: string, remedy: string): Error {
  return misuse("fuzz", `${MANIFEST} already has "${id}", so the findings were not saved`, remedy);
}
