import { randomInt } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { causeOf } from "../../compare/causes/cause.js";
import { findingsOf } from "../../compare/findings.js";
import { defaultSince } from "../../coverage/default-since.js";
import { changesSince } from "../../git/changes.js";
import { packageAround } from "../../git/package-around.js";
import { findProject, type Project, requireCommit } from "../../git/project.js";
import { resolveRef } from "../../git/refs.js";
import { TomlDocument } from "../../manifest/document.js";
import { type Manifest, parseManifest, readManifest } from "../../manifest/manifest.js";
import { misuse } from "../../model/failure.js";
import { LOCKFILE, MANIFEST } from "../../model/paths.js";
import { atExit } from "../../process/at-exit.js";
import { Scratch } from "../../process/scratch.js";
import { refusalOf } from "../../reply/errors.js";
import { type FuzzReply, fuzzReply, refusedReply, type Searched } from "../../reply/fuzz.js";
import { checkSearchOptions } from "../../run/search-options.js";
import { modulePaths } from "../../scenarios/calls/find-subject.js";
import { plansFor } from "../../scenarios/calls/subjects.js";
import { Secrets } from "../../secrets/secrets.js";
import { listOf } from "../../text/phrases.js";
import { clearReport, saveReport } from "../report.js";
import { acceptedIds } from "./accepted.js";
import { programChanges } from "./changes.js";
import { type Comparison, readChange, type Setting } from "./compare-once.js";
import { acceptedInReview, keepCauses } from "./kept-causes.js";
import type { FuzzOptions } from "./options.js";
import { Progress } from "./progress.js";
import { fuzzReport } from "./report.js";
import { Change, compareInRounds, type Rounds } from "./rounds.js";
import { BARE_MANIFEST, saveFindings } from "./save.js";
import type { Closable } from "./search.js";
import { withoutValues } from "./secrets.js";
import { openBuiltSides } from "./sides.js";

/** Runs the code at a commit and the working tree on the same new inputs, and shows where they differ. */
export async function fuzz(options: FuzzOptions = {}): Promise<FuzzReply> {
  const opened: Closable[] = [];
  let scratch: Scratch | undefined;
  const close = (): void => {
    while (opened.length > 0) opened.pop()?.close();
    scratch?.remove();
  };
  const forget = atExit(close);
  let project: Project | undefined;
  const compared = async (): Promise<FuzzReply> => {
    checkSearchOptions("fuzz", options);
    project = packageAround(await findProject("fuzz", options.cwd), options.cwd);
    requireCommit(project);
    scratch = new Scratch(project.top);
    const reply = new Secrets(project.root).masked(
      withoutValues(await fuzzIn(project, options, scratch, opened), options.env),
    );
    keepCauses(project.root, reply);
    return reply;
  };
  const refused = (error: unknown): FuzzReply => withoutValues(refusedReply(refusalOf(error)), options.env);
  try {
    clearReport("fuzz", options);
    const reply = await compared().catch(refused);
    await saveReport(options, () => withoutValues(fuzzReport(reply, options, project?.top), options.env));
    return reply;
  } catch (error) {
    return refused(error);
  } finally {
    forget();
    close();
  }
}

async function fuzzIn(
  project: Project,
  options: FuzzOptions,
  scratch: Scratch,
  opened: Closable[],
): Promise<FuzzReply> {
  const { probes = [], seed = randomInt(1_000_000), strict = false, env: passed = [], signal, stop, sandbox } = options;
  const progress = new Progress(options.onEvent);
  progress.tell("building both sides");
  const manifest = readManifest(project.root) ?? parseManifest(new TomlDocument(MANIFEST, BARE_MANIFEST));
  refuseUnknownProbes(manifest, probes);
  const variables = passedVariables(manifest, passed);
  const hasBaseline = options.since === undefined && existsSync(join(project.root, LOCKFILE));
  const commit = hasBaseline
    ? await defaultSince(project)
    : await resolveRef("fuzz", project.root, options.since ?? "HEAD");
  const allChanges = await changesSince(project, commit, scratch.freshPath(), { lineEndings: true });
  const changes = programChanges(project, allChanges, commit, manifest);
  const accepted = await acceptedIds(project.root, commit, options);
  const reviewed = options.trailers === false ? [] : acceptedInReview(project.root);
  const ids = new Set([...accepted, ...reviewed]);
  const wanted = { probes, modules: modulePaths(options) };
  const changedPaths = changes.map(({ path }) => path);
  const declared = [manifest.setup ?? [], manifest.probe, manifest.calls, wanted.modules].flat();
  const mayStayUnbuilt = declared.length === 0 && options.tests !== false;
  const open = async (adopted?: string[]): Promise<Setting> => {
    const request = { project, manifest, commit, changes: allChanges, passed, sandbox, signal, adopted };
    const plans = plansFor(project, manifest, changedPaths, wanted);
    const sides = await openBuiltSides({ ...request, mayStayUnbuilt }, plans);
    opened.push(sides);
    return { project, manifest, commit, sides, options: { ...options, seed }, variables, scratch, progress, opened };
  };
  let setting = await open();
  const change = new Change(changes, await readChange(setting, changes));
  const intended = ids.size > 0 ? change.list.named(ids) : [];
  const { installInputs } = change.languages.javascript.change;
  if (installInputs.length > 0 && intended.flat().some(({ role }) => role === "fixed")) {
    opened.pop()?.close();
    setting = await open(installInputs.map(({ paths }) => paths.new));
  }

  const rounds = await compareInRounds(setting, change, intended.flat());
  const reply = fuzzReply({
    ...{ ...summaryOf(rounds, strict), since: commit, seed, accepted, wasStopped: stop?.aborted ?? false },
    intended: intended.map(causeOf),
    notes: [...new Set([...setting.sides.notes, ...rounds.notes, ...rounds.comparisons.flatMap(({ notes }) => notes)])],
  });
  return options.save && reply.verdict === "red" ? { ...reply, next: await saveFindings(setting, rounds) } : reply;
}

/** Counts and lines are those of the first round. What is left uncompared is known best from the last. */
function summaryOf(
  { comparisons, causes }: Rounds,
  strict: boolean,
): Omit<Searched, "since" | "seed" | "accepted" | "wasStopped" | "intended" | "notes"> {
  const [first] = comparisons;
  const total = (count: (comparison: Comparison) => number): number =>
    comparisons.reduce((sum, each) => sum + count(each), 0);
  const others = [...(comparisons.findLast(({ isSearched }) => isSearched)?.found.values() ?? [])].flatMap(
    ({ findings }) => findings,
  );
  return {
    ...{ first, last: comparisons.at(-1) ?? first, tests: first.tests.tests, masked: first.tests.masked },
    ...{ variations: total(({ tests }) => tests.variations), inputs: total(({ inputs }) => inputs) },
    isUnsettled: first.tests.isUnsettled,
    causes: causes.map(({ edits, tests, findings }) => ({
      ...causeOf(edits),
      // As where only a type or a file's mode has changed.
      ...(edits.length === 0 && {
        at: [...new Set(first.places.map(({ path }) => path))].map((file) => ({ file, line: 1 })),
      }),
      ...{ tests: findingsOf(tests), findings },
    })),
    outOfContract: strict ? [] : others.filter(({ isInContract }) => !isInContract),
  };
}

/** The caller's variables that both sides get, with their values. */
function passedVariables({ env }: Manifest, names: readonly string[]): [string, string | undefined][] {
  const unset = names.find((name) => process.env[name] === undefined);
  if (unset !== undefined)
    throw misuse(
      "fuzz",
      `--env names ${JSON.stringify(unset.replace(/=.*/s, "=…"))}, which is not set`,
      "export that variable, and give only its name",
    );
  return [...env.pass, ...names].map((name) => [name, process.env[name]]);
}

function refuseUnknownProbes({ probe, calls }: Manifest, names: readonly string[]): void {
  const ids = [...calls, ...probe].map(({ id }) => id);
  const unknown = names.find((name) => !ids.includes(name));
  if (unknown !== undefined)
    throw misuse(
      "fuzz",
      `unknown probe "${unknown}"`,
      ids.length > 0 ? `name one of ${listOf(ids, 10)}` : "leave out --probe",
    );
}
