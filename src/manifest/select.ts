import { nearest } from "../text/suggest.js";
import { misuse } from "../verdict/failure.js";

/** The ids that `--probe` names: each is an id, or the id of an `each` probe and so all of its cases. */
export function selectIds(command: string, names: readonly string[], known: ReadonlySet<string>): Set<string> {
  const wanted = new Set(names);
  const selection = new Set([...known].filter((id) => wanted.has(id) || wanted.has(familyOf(id))));
  const families = new Set([...known].map(familyOf));
  const unknown = names.find((name) => !known.has(name) && !families.has(name));
  if (unknown === undefined) return selection;
  const guess = nearest(unknown, unknown.includes(":") ? known : families);
  const remedy = guess === undefined ? "declare it in vise.toml first" : `the nearest id is "${guess}"`;
  throw misuse(command, `unknown probe "${unknown}"`, remedy);
}

/** "render" for "render:cases/intro.md". */
function familyOf(id: string): string {
  return id.split(":", 1)[0] ?? id;
}
