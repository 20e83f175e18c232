import { type GroupReply, idsOfGroup } from "../diff/groups.js";
import { inert } from "../text/inert.js";
import { clip, countOf } from "../text/phrases.js";
import { withMovesFolded } from "./moves.js";
import type { FailureReply, Outcome } from "./outcome.js";
import { isCut, ownDetail, SEE_WHOLE } from "./text.js";

const MOST_ITEMS = 5;
const MOST_CHARACTERS = 1600;

type Grouped = Outcome & { groups?: readonly GroupReply[] };

/** A failure, or the first of several with the same edit. */
interface Item {
  ids: string[];
  failure: FailureReply;
  diff: string | undefined;
}

/** What an agent needs of a gate that is not green: the gravest failures, each edit once, and the next action. */
export function failureDigest(outcome: Grouped): string {
  const items = itemsOf(withMovesFolded(outcome));
  const shown = items.slice(0, MOST_ITEMS);
  const hidden = items.slice(MOST_ITEMS).flatMap(({ ids }) => ids).length;
  return [
    ...shown.map(textOf),
    ...(hidden > 0 ? [`… and ${countOf(hidden, "more failure")}; \`vise verify\` lists them`] : []),
    ...(shown.some(({ diff }) => isCut(diff)) ? [SEE_WHOLE] : []),
    clip(`next: ${outcome.next.action} — ${inert(outcome.next.detail)}`, 600),
  ].join("\n\n");
}

/** By class first, or unmet pins could crowd out a regression. */
function itemsOf({ failures = {}, groups = [], classes = [] }: Grouped): Item[] {
  const grouped = new Set(groups.flatMap(({ ids }) => ids));
  const alone = Object.keys(failures)
    .filter((id) => !grouped.has(id))
    .map((id) => ({ ids: [id], diff: undefined }));
  return [...alone, ...groups]
    .flatMap(({ ids, diff }) => {
      const failure = failures[ids[0] ?? ""];
      return failure ? { ids, failure, diff: diff ?? failure.diff } : [];
    })
    .sort((a, b) => classes.indexOf(a.failure.class) - classes.indexOf(b.failure.class));
}

function textOf({ ids, failure, diff }: Item): string {
  const text = `${clip(idsOfGroup(ids), 600)}: ${inert(ownDetail(failure))}\n${diff ?? failure.output ?? ""}`;
  if (text.length <= MOST_CHARACTERS) return text;
  return `${clip(text, MOST_CHARACTERS)}\n(cut here, and the rest may differ too; \`vise verify --full\` prints it)`;
}
