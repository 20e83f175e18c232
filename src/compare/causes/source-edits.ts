// Joins the hunks that make no program without each other, and orders them so that each first part of the list makes one.

import { digestOf } from "../../util/hash.js";
import { append } from "../../util/lists.js";
import { SIDE_NAMES } from "../side.js";
import type { Hunk } from "./hunk.js";

export interface SourceEdit {
  hunks: Hunk[];
  role: Hunk["role"];
  /** The additions that it uses, directly or through others. */
  needs: Set<SourceEdit>;
  /** Of what it does and where, and not of what else has changed. */
  digest: string;
}

const ORDER: readonly Hunk["role"][] = ["fixed", "adds", "alters", "removes"];

export function sourceEditsOf(hunks: readonly Hunk[]): SourceEdit[] {
  const edits = tiedTogether(hunks)
    .map((group): SourceEdit => ({ hunks: group, role: roleOf(group), needs: new Set(), digest: "" }))
    .sort((a, b) => ORDER.indexOf(a.role) - ORDER.indexOf(b.role));
  const adders = new Map<string, SourceEdit[]>();
  for (const edit of edits.filter(({ role }) => role === "adds"))
    for (const key of edit.hunks.flatMap(({ declares }) => declares.new)) append(adders, key, edit);
  const anchors = new Map(edits.map((edit) => [edit, digestOf(edit.hunks.map(anchorOf))]));
  for (const edit of edits) {
    const reached = new Set([edit]);
    // The set grows while it is walked.
    for (const user of reached)
      for (const key of user.hunks.flatMap(({ uses }) => uses.new))
        for (const adder of adders.get(key) ?? []) reached.add(adder);
    edit.digest = digestOf([...reached].map((each) => anchors.get(each)));
    edit.needs = new Set([...reached].slice(1));
  }
  return edits;
}

function tiedTogether(hunks: readonly Hunk[]): Hunk[][] {
  const groups = new Map(hunks.map((hunk) => [hunk, new Set([hunk])]));
  const tie = (one: Hunk, other: Hunk): void => {
    const [kept, joined] = [groups.get(one) ?? new Set<Hunk>(), groups.get(other) ?? new Set<Hunk>()];
    for (const hunk of kept === joined ? [] : joined) groups.set(hunk, kept.add(hunk));
  };
  const declarers = { old: new Map<string, Hunk[]>(), new: new Map<string, Hunk[]>() };
  for (const hunk of hunks)
    for (const side of SIDE_NAMES) for (const key of hunk.declares[side]) append(declarers[side], key, hunk);

  const fixed = hunks.filter(({ role }) => role === "fixed");
  for (const hunk of fixed) tie(fixed[0] as Hunk, hunk);
  // One takes away what the other brings, as where a declaration has moved.
  for (const [key, olds] of declarers.old)
    for (const old of olds) for (const now of declarers.new.get(key) ?? []) tie(old, now);
  for (const hunk of hunks) {
    for (const side of SIDE_NAMES) {
      // A name that is only added is there before any use of it, and one that is only removed outlasts them all.
      const isTying = ({ role }: Hunk): boolean => role === "alters";
      for (const key of hunk.uses[side])
        for (const declarer of declarers[side].get(key)?.filter(isTying) ?? []) tie(declarer, hunk);
    }
  }
  const positions = new Map(hunks.map((hunk, at) => [hunk, at]));
  return [...new Set(groups.values())].map((group) =>
    [...group].sort((a, b) => (positions.get(a) ?? 0) - (positions.get(b) ?? 0)),
  );
}

function roleOf(hunks: readonly Hunk[]): Hunk["role"] {
  const roles = new Set(hunks.map(({ role }) => role));
  return roles.has("fixed") ? "fixed" : roles.size > 1 ? "alters" : (hunks[0]?.role ?? "alters");
}

/** Its place is told by the old text, which stays as it is while other edits come and go. */
function anchorOf({ file: { paths, contents, texts }, spans }: Hunk): unknown {
  if (!spans) return [paths, contents.new?.toString("latin1").replaceAll("\r\n", "\n")];
  const { start, end } = spans.old;
  const lineStart = start === 0 ? 0 : texts.old.lastIndexOf("\n", start - 1) + 1;
  const line = plain(texts.old.slice(lineStart).split("\n", 1)[0] ?? "");
  const twins = texts.old
    .slice(0, lineStart)
    .split("\n")
    .filter((earlier) => plain(earlier) === line);
  const parts = [
    texts.old.slice(lineStart, start),
    texts.old.slice(start, end),
    texts.new.slice(spans.new.start, spans.new.end),
  ];
  return [paths, line, twins.length, parts.map(plain)];
}

/** Indentation and line endings differ between checkouts and formatters. */
function plain(text: string): string {
  return text.replace(/^[ \t]+|\r$/gm, "");
}
