// The places of a changed file that no language of vise's reads: docs, settings, assets, data, and other source.

import { kindOf } from "../../coverage/file-kinds.js";
import { alignTexts } from "../../diff/sequences.js";
import { SIDE_NAMES } from "../side.js";
import { changedEntries, jsonOf } from "./json-entries.js";
import { type ChangedFile, type Place, wholeFile, witnessOf } from "./place.js";

const DOCS =
  /\.(md|markdown|rst|adoc)$|(^|\/)(LICEN[CS]E|COPYING|NOTICE|AUTHORS|CONTRIBUTORS|CODEOWNERS|CHANGE(LOG|S)|HISTORY|README)(-[\w-]+)?(\.txt)?$/i;
const CI = /(^|\/)\.(github|gitlab|circleci|buildkite|ci|husky|changeset|vscode|idea|devcontainer|claude|cursor)\//;
const TOOLS = [
  ...[
    "git(ignore|lab-ci|-blame\\S*)",
    "editorconfig",
    "mailmap",
    "travis",
    "appveyor",
    "azure-pipelines",
    "Jenkinsfile",
  ],
  ...[
    "(es|style|ox|ts|commit|markdown)lint",
    "prettier",
    "biome",
    "dprint",
    "jshint",
    "jscs",
    "xo",
    "knip",
    "lint-?staged",
  ],
  ...[
    "renovate",
    "codecov",
    "coveralls",
    "nyc",
    "c8",
    "pre-commit",
    "release",
    "typedoc",
    "cspell",
    "all-contributors",
  ],
  ...["ruff", "flake8", "mypy", "pylint", "coverage", "vitest", "jest", "mocha", "ava", "playwright", "cypress", "tap"],
];
const SETTINGS = new RegExp(
  `(^|/)(\\.(${TOOLS.join("|")})(rc|ignore|[-.]config)?(\\.\\w+)?|(${TOOLS.join("|")})(\\.(config|workspace)\\.\\w+|\\.(jsonc?|json5|ya?ml|toml|ini))?)$`,
);
const ASSET = /\.(css|s[ac]ss|less|styl|woff2?|[ot]tf|eot|png|jpe?g|gif|svg|webp|avif|ico|bmp)$/i;
/** Reading such a file says nothing of whether a changed row was used. */
const TABLE = /\.(jsonc?|json5|jsonl|ndjson|ya?ml|toml|[ct]sv|ini|properties|po)$/i;
const COMMENT = /^\s*(#(?![!\w])|\/\/|$)/;

const UNREAD = "no scenario read this file";

/** Whether a file cannot alter what the program does, unless the program names it. */
export function isForPeople(path: string): boolean {
  return DOCS.test(path) || CI.test(path) || SETTINGS.test(path);
}

export function isAsset(path: string): boolean {
  return ASSET.test(path);
}

/** `isNamed` says whether the program's source may name the file. */
export function filePlaces(file: ChangedFile, isNamed: boolean): Place[] {
  const { paths, texts } = file;
  const read = [...new Set(Object.values(paths))].map(witnessOf.read);
  if (isAsset(paths.new)) return [wholeFile(file, { kind: "asset", witnesses: read })];
  if (kindOf(paths.new, texts.new ?? texts.old ?? "") !== "data") return linePlaces(file);
  // Tools find a hidden file or a configuration by its name alone.
  const isAdded = texts.old === undefined && texts.new !== undefined && !isNamed && !/(^|\/)\.|config/.test(paths.new);
  const whole = wholeFile(file, { kind: isAdded ? "new" : "code", witnesses: read, why: UNREAD });
  if (texts.old === undefined || texts.new === undefined || texts.old === texts.new) return [whole];
  return TABLE.test(paths.new) ? tablePlaces(file, whole) : [whole];
}

function tablePlaces(file: ChangedFile, whole: Place): Place[] {
  const { path } = whole;
  const [old, now] = [jsonOf(file.texts.old), jsonOf(file.texts.new)];
  if (old === undefined || now === undefined) {
    const why = "vise cannot tell whether a scenario used this row";
    return [whole, ...changedLines(file).map(({ line, text }) => ({ ...whole, line, text, why, witnesses: [] }))];
  }
  const entries = changedEntries(old, now, file.texts.new ?? "").map(({ keys, name, line, text }) => ({
    ...{ ...whole, line, text, group: name },
    witnesses: [keys.length > 0 ? witnessOf.entry(path, keys) : witnessOf.read(path)],
    why: `no scenario read ${name || "this file"}`,
  }));
  return [{ ...whole, kind: "harmless" }, ...entries];
}

function linePlaces(file: ChangedFile): Place[] {
  const why = "vise cannot see this language run, unless a command probe measures it through LCOV";
  const lines = changedLines(file).map(({ line, text, witness }) =>
    wholeFile(file, { kind: "code", line, text, why, witnesses: [witness] }),
  );
  const isMoved = file.paths.old !== file.paths.new || file.texts.old === file.texts.new;
  return lines.length > 0 ? lines : [wholeFile(file, { kind: isMoved ? "code" : "harmless", why })];
}

/** Without blank lines and comments. */
function changedLines({ paths, texts }: ChangedFile): { line: number; text: string; witness: string }[] {
  const [old = [], now = []] = SIDE_NAMES.map((side) =>
    (texts[side] ?? "").split("\n").flatMap((text, at) => {
      const witness = witnessOf.line(side, paths[side], at + 1);
      return COMMENT.test(text) ? [] : { line: at + 1, text: text.trimEnd(), witness };
    }),
  );
  const textsOf = (lines: typeof old): string[] => lines.map(({ text }) => text);
  return alignTexts(textsOf(old), textsOf(now)).flatMap(({ oldStart, oldEnd, newStart, newEnd }) => {
    const line = (now[newStart] ?? now.at(-1))?.line ?? 1;
    return [...old.slice(oldStart, oldEnd).map((each) => ({ ...each, line })), ...now.slice(newStart, newEnd)];
  });
}
