import { statSync } from "node:fs";
import { relative, resolve } from "node:path";
import { defaultSince } from "../../coverage/default-since.js";
import { type Selection, selectAll, selectChanged } from "../../coverage/file-selection.js";
import { SourceFile } from "../../coverage/source-file.js";
import { changesSince } from "../../git/changes.js";
import { resolveRef } from "../../git/refs.js";
import { misuse } from "../../model/failure.js";
import type { RunOptions } from "../../run/options.js";
import type { Session } from "../../run/session.js";
import { ifPresent, realPathOf } from "../../util/files.js";
import type { ReportOptions } from "../report.js";

/** The flags of `vise coverage`, which docs/coverage.md explains. */
export interface CoverageOptions extends RunOptions, ReportOptions {
  since?: string | undefined;
  all?: boolean | undefined;
  /** `FILE:N` */
  line?: string | undefined;
  failUnder?: number | undefined;
  lcov?: string | undefined;
}

/** Which lines are asked about: those changed since a commit, one line, or else all. */
export interface LineQuery extends Selection {
  since?: string;
  line?: { source: SourceFile; number: number };
}

export async function queryOf(session: Session, options: CoverageOptions, files: Iterable<string>): Promise<LineQuery> {
  const { project, runner } = session;
  if (options.line !== undefined) return oneLine(options.line, options.cwd ?? ".", project.root);
  if (options.all) return selectAll(project, files);
  const since = await (options.since === undefined
    ? defaultSince(project)
    : resolveRef("coverage", project.root, options.since));
  return { since, ...selectChanged(project, await changesSince(project, since, runner.scratch.freshPath())) };
}

function oneLine(place: string, cwd: string, root: string): LineQuery {
  // A column may follow, as compilers and stack traces have it.
  const [, name, digits] = /^(.+?):(\d+)(:\d+)?$/s.exec(place) ?? [];
  if (!name) throw misuse("coverage", `--line cannot be "${place}"`, "give FILE:N, such as src/parse.js:42");
  const file = [cwd, root]
    .map((folder) => resolve(folder, name))
    .find((file) => ifPresent(() => statSync(file))?.isFile());
  if (!file) throw misuse("coverage", `there is no file "${name}"`, "give its path from the project's root");
  const number = Number(digits);
  const source = new SourceFile(root, relative(root, realPathOf(file)), new Set([number]));
  const count = source.text.replace(/\n$/, "").split("\n").length;
  if (!source.whyUnmeasured && (number < 1 || number > count)) {
    throw misuse("coverage", `${name} has no line ${digits}`, `give one from 1 to ${count}`);
  }
  return { sources: [source], notes: [], line: { source, number } };
}
