// Joins three versions of vise.toml, table by table.

import { parse } from "smol-toml";
import { type JoinedText, joinPieces, type Piece } from "./pieces.js";
import { mapSides, type Sides } from "./three-way.js";

/** A table's header with the comments and blank lines above it. A dotted one belongs to the table before it. */
const TABLE_START = /^(?:[ \t]*(?:#.*)?\n)*[ \t]*\[\[?[ \t]*\w+[ \t]*\]/gm;

/** It throws where a piece, or the result, is not TOML. */
export function joinManifests(texts: Sides<string>): JoinedText {
  const joined = joinPieces(mapSides(texts, piecesOf));
  if (joined.text !== undefined) parse(joined.text);
  return joined;
}

function piecesOf(toml: string): Piece[] {
  const starts = [0, ...[...toml.matchAll(TABLE_START)].map(({ index }) => index)];
  return starts.map((start, at) => {
    const text = toml.slice(start, starts[at + 1]);
    const table = parse(text);
    const [[key, value] = []] = Object.entries(table);
    const header = Array.isArray(value) ? `the ${key} "${Object(value[0]).id}"` : `[${key}]`;
    const name = at === 0 ? "the beginning" : header;
    return { name, text, meaning: JSON.stringify(table) };
  });
}
