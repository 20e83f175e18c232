// A module or an entry point that loaded on the old side, and no longer does, is a difference.

import { relative } from "node:path";
import { ownFilesOf } from "../../calls/entry-points.js";
import { LoadFailure } from "../../calls/host.js";
import { surveyScope } from "../../calls/subject.js";
import { type Witness, witnessOf } from "../../compare/change/place.js";
import type { Finding, Sides } from "../../fuzz/target.js";
import type { BrokenImport } from "../../languages/javascript/change/broken-imports.js";
import type { SearchTree } from "../../search/search-tree.js";

export interface Loading {
  findings: Finding[];
  /** The specifiers that the new side alone does not load. */
  broken: Set<string>;
  witnessed: Witness[];
}

/** Node refuses these before any of the module has run, so they count even where the old side stops later. */
const REFUSED =
  /SyntaxError|ERR_(MODULE_NOT_FOUND|UNSUPPORTED_DIR_IMPORT|PACKAGE_PATH_NOT_EXPORTED)|Cannot find (module|package)/;
const LOADS = "it loads\n";

/** The specifiers are as the calls file at `file` would write them. */
export async function compareLoading(
  { old, now }: Sides,
  file: string,
  specifiers: readonly string[],
): Promise<Loading> {
  const failures = await failuresOn(now, file, specifiers);
  const findings = new Map<string, Finding>();
  const broken = new Set<string>();
  for (const from of failures.keys()) {
    const [before, after] = await Promise.all(
      [old, now].map(async (tree) => (await failuresOn(tree, file, [from])).get(from)),
    );
    if (after === undefined || (before !== undefined && (REFUSED.test(before) || !REFUSED.test(after)))) continue;
    broken.add(from);
    const path = ownFilesOf(now.root, surveyScope(file, [from])).get(from) ?? from;
    const input = `import ${JSON.stringify(from.startsWith(".") ? `./${relative(now.root, path)}` : from)}`;
    // Whatever imports a broken module fails in the same words.
    if (!findings.has(after))
      findings.set(after, { input, old: LOADS, new: `it does not load: ${after}\n`, isInContract: true });
  }
  const witnessed = specifiers.filter((from) => !failures.has(from)).map(witnessOf.entryPoint);
  return { findings: [...findings.values()], broken, witnessed };
}

export function findingOfImport({ file, line, code, cause }: BrokenImport): Finding {
  return { input: `${file}:${line} ${code}`, old: LOADS, new: `it does not load: ${cause}\n`, isInContract: true };
}

/** For each specifier that does not load, why. */
async function failuresOn(tree: SearchTree, file: string, specifiers: readonly string[]): Promise<Map<string, string>> {
  if (specifiers.length === 0) return new Map();
  const host = tree.host(surveyScope(file, specifiers), undefined);
  try {
    await host.load();
    return new Map();
  } catch (error) {
    if (!(error instanceof LoadFailure)) throw error;
    const [first = "", ...rest] = specifiers;
    if (error.from === undefined && rest.length > 0)
      return new Map([...(await failuresOn(tree, file, [first])), ...(await failuresOn(tree, file, rest))]);
    const from = error.from ?? first;
    const cause = error.failure.cause.replace(/^.*? cannot import ".*?": /, "").replaceAll(`${tree.top}/`, "");
    const others = specifiers.filter((each) => each !== from);
    return new Map([[from, cause], ...(await failuresOn(tree, file, others))]);
  } finally {
    host.close();
  }
}
