// The places of the files that say what a Python project needs, or is built from. vise has only the one environment.

import { parse } from "smol-toml";
import { changedEntries } from "../../compare/change/json-entries.js";
import { type ChangedFile, type Place, wholeFile } from "../../compare/change/place.js";
import { changedLinesOf } from "../../diff/sequences.js";

const REQUIREMENTS =
  /(^|\/)((requirements|constraints)([\w.-]*|\/[\w.-]+)\.(txt|in)|(poetry|uv|pdm|Pipfile)\.lock|Pipfile|environment\.ya?ml|setup\.(py|cfg))$/;
const COMPILED = /\.(pyx|pxd|c|h|cc|cpp|hpp|rs|f90)$/;
/** The entries of a pyproject.toml that no running program can feel. */
const FOR_TOOLS =
  /^(tool\.(ruff|mypy|pytest|black|isort|coverage|pyright|pylint|tox|codespell|towncrier)|dependency-groups|project\.(description|readme|authors|maintainers|keywords|classifiers|urls|license))\b/;
const WHY = {
  requirement: "both sides run in your one Python environment, so a changed requirement cannot be compared",
  compiled: "both sides use the compiled extension that you have built, since vise cannot build the old one",
};

/** Undefined where it is none of those. */
export function settingsPlaces(file: ChangedFile, hasExtension: boolean): Place[] | undefined {
  const { paths, texts } = file;
  if (/\.pyi$|(^|\/)(py\.typed|tox\.ini|noxfile\.py|pytest\.ini|docs?\/conf\.py)$/.test(paths.new)) return [];
  if (hasExtension && COMPILED.test(paths.new)) return [wholeFile(file, { kind: "code", why: WHY.compiled })];
  if (REQUIREMENTS.test(paths.new)) {
    const lines = changedLinesOf(texts.old ?? "", texts.new ?? "").filter((line) => !/^\s*(#|$)/.test(line));
    return lines.length > 0 ? [wholeFile(file, { kind: "code", why: WHY.requirement })] : [];
  }
  if (!/(^|\/)pyproject\.toml$/.test(paths.new)) return undefined;
  const whole = wholeFile(file, { kind: "code", why: WHY.requirement });
  try {
    const [old, now] = [texts.old, texts.new].map((text) => ({
      tool: {},
      ...parse(text?.replace(/^\uFEFF/, "") ?? ""),
    }));
    return changedEntries(old, now, "")
      .filter(({ name }) => !FOR_TOOLS.test(name))
      .map(({ name, text }) => ({
        ...whole,
        group: name,
        text,
        why: `${name} has changed, and ${WHY.requirement.replace(/, so.*/, "")}`,
      }));
  } catch {
    return [whole];
  }
}
