// A module or an entry point that loaded on the old side, and no longer does, is a difference.

import { relative } from "node:path";
import { type Witness, witnessOf } from "../../compare/change/place.js";
import { isCompiledSource, ownFilesOf, publicSpecifiers } from "../../languages/javascript/calls/entry-points.js";
import { type HostOptions, LoadFailure } from "../../languages/javascript/calls/host.js";
import type { LoadReason } from "../../languages/javascript/calls/protocol.js";
import { surveyScope } from "../../languages/javascript/calls/subject.js";
import { brokenImports } from "../../languages/javascript/change/broken-imports.js";
import type { JavaScriptChange } from "../../languages/javascript/change/index.js";
import type { Plan } from "../../scenarios/calls/subjects.js";
import type { SearchTree } from "../../scenarios/search-tree.js";
import type { Finding, Found, Sides } from "../../scenarios/target.js";

export interface Loading extends Found {
  /** The specifiers that the new side alone does not load. */
  broken: Set<string>;
  witnessed: Witness[];
}

/** One way to load some modules. Their specifiers are as a calls file at `file` would write them. */
interface Attempt extends Pick<HostOptions, "nativeOnly" | "loadsBy"> {
  file: string;
  specifiers: readonly string[];
}

type Failures = Map<string, { cause: string; reason: LoadReason | undefined }>;

const LOADS = "it loads\n";

/** Compiling a whole application takes long, so without `compiles` only what Node loads by itself is tried. */
export async function compareLoading(sides: Sides, plan: Plan | undefined, compiles: boolean): Promise<Loading> {
  const file = plan?.existing.scope.file ?? "package.json";
  const entries = publicSpecifiers(sides.old.root);
  const specifiers = [...new Set([...entries, ...(plan?.specifiers ?? [])])];
  const [asUsed, ...byNode] = await Promise.all([
    compareAttempt(sides, { file, specifiers, nativeOnly: !compiles }),
    // A package's users have Node, whatever bundler its authors have.
    ...(["import", "require"] as const).map((loadsBy) =>
      compareAttempt(sides, { file, specifiers: entries, nativeOnly: true, loadsBy }),
    ),
  ]);
  const { findings, repeat } = [asUsed, ...byNode].find((each) => each.findings.length > 0) ?? asUsed;
  return { ...asUsed, findings, repeat };
}

/** `readAgain` reads the change anew, from the files that the sides have then. */
export function compareImports(change: JavaScriptChange, readAgain: () => Promise<JavaScriptChange>): Found {
  const findingsIn = ({ files, sources }: JavaScriptChange): Finding[] =>
    brokenImports(files, sources).map(({ file, line, code, cause }) => findingOf(`${file}:${line} ${code}`, cause));
  const repeat: Found["repeat"] = async (findings) => {
    const still = new Set(findingsIn(await readAgain()).map((each) => each.new));
    return findings.map((each) => (still.has(each.new) ? each.new : LOADS));
  };
  return { findings: findingsIn(change), repeat };
}

function findingOf(input: string, cause: string): Finding {
  return { input, old: LOADS, new: `it does not load: ${cause}\n`, isInContract: true, gravity: "crash" };
}

async function compareAttempt({ old, now }: Sides, attempt: Attempt): Promise<Loading> {
  const { file, nativeOnly, loadsBy } = attempt;
  const pathOn = ({ root }: SearchTree, from: string): string =>
    ownFilesOf(root, surveyScope(file, [from])).get(from) ?? from;
  const specifiers = attempt.specifiers.filter((from) => !(nativeOnly && isCompiledSource(pathOn(old, from))));
  const failures = await failuresOn(now, { ...attempt, specifiers });
  const findings = new Map<string, [Finding, Attempt]>();
  const broken = new Set<string>();
  for (const [from, { reason }] of failures) {
    if (reason === "needs-compiler" && !loadsBy) continue;
    const alone = { ...attempt, specifiers: [from] };
    const before = (await failuresOn(old, alone)).get(from);
    // A server may not listen here, but it has to get as far as trying.
    if (before && !(before.reason === "denied" && reason === "broken")) continue;
    const cause = (await failuresOn(now, alone)).get(from)?.cause;
    if (cause === undefined) continue;
    broken.add(from);
    const name = JSON.stringify(from.startsWith(".") ? `./${relative(now.root, pathOn(now, from))}` : from);
    const input = loadsBy === "require" ? `require(${name})` : `import ${name}`;
    // Whatever imports a broken module fails in the same words.
    if (!findings.has(cause)) findings.set(cause, [findingOf(input, cause), alone]);
  }
  const witnessed = specifiers.filter((from) => !failures.has(from)).map(witnessOf.entryPoint);
  const attempts = new Map(findings.values());
  const repeat: Found["repeat"] = async (some) => {
    const results = [];
    for (const finding of some) {
      const [failure] = (await failuresOn(now, attempts.get(finding) as Attempt)).values();
      const isSame = failure && findingOf("", failure.cause).new === finding.new;
      results.push(isSame ? finding.new : failure && failure.reason !== "denied" ? undefined : LOADS);
    }
    return results;
  };
  return { findings: [...attempts.keys()], repeat, broken, witnessed };
}

async function failuresOn(tree: SearchTree, attempt: Attempt): Promise<Failures> {
  const { file, specifiers, ...way } = attempt;
  const [first, ...rest] = specifiers;
  if (first === undefined) return new Map();
  const among = (some: readonly string[]): Promise<Failures> => failuresOn(tree, { ...attempt, specifiers: some });
  const host = tree.host(surveyScope(file, specifiers), undefined, way);
  try {
    await host.load();
    return new Map();
  } catch (error) {
    if (!(error instanceof LoadFailure)) throw error;
    if (error.from === undefined && rest.length > 0)
      return new Map([...(await among([first])), ...(await among(rest))]);
    const { from = first, reason, failure } = error;
    const cause = failure.cause.replace(/^.*? cannot import ".*?": /, "").replaceAll(`${tree.top}/`, "");
    return new Map([[from, { cause, reason }], ...(await among(specifiers.filter((each) => each !== from)))]);
  } finally {
    host.close();
  }
}
