// Whether a test fails on the other side only for a name or a signature that has changed.

import type { Trace } from "../../../compare/trace.js";
import { programIfValid, visitsOf } from "../../../coverage/outline/syntax.js";
import { isCall, Vocabulary } from "./instrument/vocabulary.js";
import type { TestText } from "./test-text.js";

interface Version {
  text: TestText;
  /** Undefined where this text has no such test. */
  trace: Trace | undefined;
}

/** Its text must have been edited, and must name what has changed. An edited expectation alone explains nothing. */
export function isMisfit(signatures: ReadonlySet<string>, failed: Version, other: Version): boolean {
  const [own, others] = [wordsOf(failed), wordsOf(other)];
  return own.join(" ") !== others.join(" ") && own.some((word) => signatures.has(word));
}

/** The names and values of a test, of the rest of its file outside any test, and of its helpers. Imports do not count. */
function wordsOf({ text, trace }: Version): string[] {
  if (!trace) return [];
  const { file, line, role } = trace.scenario;
  const path = text.pathOf(file);
  return [...text.files.textOf(path)].flatMap((each) => {
    const program = programIfValid(each, text.files.graph.textOf(each) ?? "");
    const visits = program ? visitsOf(program) : [];
    const words = program && new Vocabulary(program, visits, () => false);
    const isOther = ({ node }: (typeof visits)[number]): boolean =>
      role !== "loading" &&
      isCall(node) &&
      words?.kindOf(node) === "test" &&
      !((node.loc?.start.line ?? 0) <= line && line <= (node.loc?.end.line ?? 0));
    const isImport = ({ node }: (typeof visits)[number]): boolean =>
      role !== "loading" &&
      node.type === "VariableDeclarator" &&
      /^(await )?(require|import)\(/.test(
        (text.files.graph.textOf(each) ?? "").slice(node.init?.start ?? 0, node.init?.end ?? 0),
      );
    const left = new Set<unknown>();
    return visits.flatMap((visit) => {
      if (left.has(visit.above) || isOther(visit) || isImport(visit)) return left.add(visit) && [];
      const { name, value } = Object(visit.node);
      return (
        (typeof name === "string" ? name : undefined) ??
        (typeof value === "object" ? [] : (JSON.stringify(value) ?? []))
      );
    });
  });
}
