// Joins three versions of a calls file, statement by statement.

import type { Statement } from "@babel/types";
import { parseProgram } from "../coverage/outline/syntax.js";
import { bindingsOf, namesDeclaredBy } from "../languages/javascript/calls/calls-file.js";
import type { Binding } from "../languages/javascript/calls/protocol.js";
import { digestOf } from "../languages/javascript/calls/read-expression.js";
import { importLines } from "../languages/javascript/calls/write-calls.js";
import { type JoinedText, joinPieces, type Piece } from "./pieces.js";
import { CONFLICT, choose, mapSides, type Sides } from "./three-way.js";

interface StatementPiece extends Piece {
  /** For an import that can be written again from these alone. */
  imports?: { before: string; bindings: Map<string, Binding> };
}

/** It throws where a version, or the result, does not parse. */
export function joinCallsFiles(path: string, texts: Sides<string>): JoinedText {
  const pieces = mapSides(texts, (text) => piecesOf(path, text));
  const joined = joinPieces(pieces, joinImports);
  if (joined.text === undefined) return joined;
  // Without semicolons, two statements can become one.
  const known = new Set([...pieces.ours, ...pieces.theirs].map(({ name }) => name));
  return piecesOf(path, joined.text).every(({ name }) => known.has(name)) ? joined : { contested: [] };
}

function piecesOf(path: string, text: string): StatementPiece[] {
  const { body } = parseProgram(path, text);
  let start = 0;
  const pieces = body.map((statement, at): StatementPiece => {
    const lineEnd = text.indexOf("\n", statement.end ?? 0) + 1 || text.length;
    const nextStart = body[at + 1]?.start ?? text.length;
    const isRestWhole = lineEnd <= nextStart && !text.slice(statement.end ?? 0, lineEnd).includes("/*");
    const end = isRestWhole ? lineEnd : (statement.end ?? 0);
    const [before, own] = [text.slice(start, statement.start ?? 0), text.slice(statement.start ?? 0, end)];
    start = end;
    const piece = { name: nameOf(statement), text: before + own, meaning: digestOf(statement) };
    if (statement.type !== "ImportDeclaration" || /\b(type|with)\b|\/[/*]/.test(own)) return piece;
    return {
      ...piece,
      imports: { before, bindings: new Map(bindingsOf(statement).map((each) => [each.local ?? "", each])) },
    };
  });
  return [...pieces, { name: "the end", text: text.slice(start), meaning: text.slice(start).trim() }];
}

function nameOf(statement: Statement): string {
  if (statement.type === "ImportDeclaration") return `the import of "${statement.source.value}"`;
  const names = namesDeclaredBy(statement);
  return names.length > 0 ? `the helper \`${names.join(", ")}\`` : digestOf(statement);
}

function joinImports(pieces: Sides<StatementPiece | undefined>): string | undefined {
  const imports = mapSides(pieces, (piece) => piece?.imports);
  if (!imports.ours || !imports.theirs) return undefined;
  const locals = new Set([...imports.ours.bindings.keys(), ...imports.theirs.bindings.keys()]);
  const chosen = [...locals].map((local) =>
    choose(
      mapSides(imports, (each) => each?.bindings.get(local)),
      (a, b) => a.imported === b.imported,
    ),
  );
  if (chosen.includes(CONFLICT)) return undefined;
  return imports.ours.before + importLines(chosen.filter((binding) => typeof binding === "object"));
}
