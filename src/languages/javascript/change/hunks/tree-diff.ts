// Where two versions of a file differ, in the smallest pieces that each leave it valid.

import type { Node } from "@babel/types";
import type { Span } from "../../../../compare/causes/hunk.js";
import { type Both, onBoth, otherOf, type SideName } from "../../../../compare/side.js";
import { isFunction } from "../../../../coverage/outline/syntax.js";
import { alignTexts } from "../../../../diff/sequences.js";
import { keyNameOf } from "../../source/tokens.js";
import { hoistedNameOf, listStart, subjectOf } from "./lists.js";
import { likenessOf, type Tree } from "./tree.js";

export interface Replacement {
  /** What goes, and what comes. A keyword or an operator has no node. */
  nodes: Both<Node[]>;
  spans: Both<Span>;
  text: string;
  /** The old function around it. */
  owner: Node | undefined;
  /** For the word `export`, the declaration after it. */
  exported?: Node;
}

/** Below this, two nodes are not taken for versions of each other. */
const LEAST_LIKENESS = 0.55;
const MOST_PAIRS = 2500;
const SEPARATORS: Readonly<Record<string, string>> = {
  ...{ body: "\n", cases: "\n", consequent: "\n", directives: "\n", children: "", attributes: " " },
  ...{ properties: ", ", elements: ", ", arguments: ", ", params: ", ", specifiers: ", ", members: ", " },
};

export class TreeDiff {
  #owner: Node | undefined;

  constructor(
    readonly trees: Both<Tree>,
    /** Whether a node only gives a name to something. */
    readonly isInert: (side: SideName, node: Node) => boolean,
  ) {}

  /** Undefined where the file can only be replaced as a whole. */
  all(): Replacement[] | undefined {
    return this.#inParts(onBoth((side) => this.trees[side].program));
  }

  #between(pair: Both<Node>): Replacement[] {
    if (this.trees.old.digestOf(pair.old) === this.trees.new.digestOf(pair.new)) return [];
    const inner = onBoth((side) => this.#unwrapped(side, pair[side], pair[otherOf(side)]));
    if (inner.old !== pair.old || inner.new !== pair.new)
      return [...this.#exportWord(pair, inner), ...this.#between(inner)];
    const wrapped = this.#wrapped(pair);
    if (wrapped) return wrapped;
    const outer = this.#owner;
    if (isFunction(pair.old)) this.#owner = pair.old;
    const parts = pair.old.type === pair.new.type ? this.#inParts(pair) : undefined;
    this.#owner = outer;
    // The parts of a rewrite make no sense on their own, but two changed constants do.
    const isSimple = ({ nodes }: Replacement): boolean =>
      nodes.old.length === nodes.new.length && nodes.old.every(({ type }, at) => type === nodes.new[at]?.type);
    if (parts && (parts.filter((part) => !isSimple(part)).length < 2 || this.#likeness(pair) >= LEAST_LIKENESS))
      return parts;
    return [this.#replaced(onBoth((side) => [pair[side]]))];
  }

  /** Where one holds the other, as `g(f(x))` and a new first branch do, their parts must not be paired by position. */
  #wrapped(pair: Both<Node>): Replacement[] | undefined {
    for (const [outer, inner] of [
      ["new", "old"],
      ["old", "new"],
    ] as const) {
      const tree = this.trees[outer];
      const [rest] = tree.childrenAt(pair[outer], "alternate");
      const shorter = rest && { ...pair, [outer]: rest };
      const testOf = (side: SideName, node: Node): string =>
        String(this.trees[side].childrenAt(node, "test").map((test) => this.trees[side].digestOf(test)));
      if (
        shorter &&
        pair.old.type === pair.new.type &&
        testOf(outer, rest) === testOf(inner, pair[inner]) &&
        !rest.extra?.parenthesized
      ) {
        const spans = onBoth((side) => ({ start: pair[side].start ?? 0, end: shorter[side].start ?? 0 }));
        const branch = ["test", "consequent"].flatMap((key) => tree.childrenAt(pair[outer], key));
        return [{ ...this.#word(spans), nodes: { old: [], new: [], [outer]: branch } }, ...this.#between(shorter)];
      }
      const digest = this.trees[inner].digestOf(pair[inner]);
      if (tree.nodesIn(pair[outer]).some((node) => tree.digestOf(node) === digest))
        return [this.#replaced(onBoth((side) => [pair[side]]))];
    }
    return undefined;
  }

  /** Without an `export` or braces that the other lacks. */
  #unwrapped(side: SideName, node: Node, other: Node): Node {
    const key = { ExportNamedDeclaration: "declaration", BlockStatement: "body" }[node.type as string];
    const [only, ...rest] = key && node.type !== other.type ? this.trees[side].childrenAt(node, key) : [];
    return only?.type === other.type && rest.length === 0 ? only : node;
  }

  #exportWord(pair: Both<Node>, inner: Both<Node>): Replacement[] {
    if (![pair.old, pair.new].some(({ type }) => type === "ExportNamedDeclaration")) return [];
    const spans = onBoth((side) => ({ start: pair[side].start ?? 0, end: inner[side].start ?? 0 }));
    return [{ ...this.#word(spans), exported: inner[inner.new === pair.new ? "old" : "new"] }];
  }

  #inParts(pair: Both<Node>): Replacement[] | undefined {
    const { old, new: now } = pair;
    const own = this.#ownWord(pair);
    if (!own || this.#isOtherCall(pair)) return undefined;
    const all = [own];
    const isShorthand = onBoth((side) => Object(pair[side]).shorthand === true);
    const nameOf = (side: SideName): string => this.trees[side].textOf(Object(pair[side]).openingElement.name);
    if (old.type === "JSXElement" && nameOf("old") !== nameOf("new")) return undefined;
    if (
      (isShorthand.old || isShorthand.new) &&
      (isShorthand.old !== isShorthand.new || keyNameOf(old) !== keyNameOf(now))
    )
      return undefined;
    for (const key of new Set([...Object.keys(old), ...Object.keys(now)])) {
      const children = onBoth((side) => this.trees[side].childrenAt(pair[side], key));
      const isList = Array.isArray(Reflect.get(old, key)) && key in SEPARATORS;
      const isByPosition = /^(arguments|params)$/.test(key) || !isList;
      const parts =
        isByPosition && children.old.length === children.new.length
          ? children.old.flatMap((child, at) => this.#between({ old: child, new: children.new[at] as Node }))
          : isList && this.#inList(pair, key, children);
      if (!parts) return undefined;
      all.push(parts);
    }
    return all.flat();
  }

  /** Another function that takes another number of arguments would make no sense with the old ones. */
  #isOtherCall(pair: Both<Node>): boolean {
    const [old, now] = [pair.old, pair.new].map((node) => {
      const { callee, arguments: given } = Object(node);
      return { name: (callee?.property ?? callee)?.name, count: given?.length };
    });
    return old?.name !== now?.name && old?.count !== now?.count;
  }

  /** For an operator or a `const`. Undefined where the node itself differs in any other way. */
  #ownWord(pair: Both<Node>): Replacement[] | undefined {
    if (pair.old.type === "Program" || this.trees.old.labelOf(pair.old) === this.trees.new.labelOf(pair.new)) return [];
    if (!/^((Binary|Logical|Assignment)Expression|VariableDeclaration)$/.test(pair.old.type)) return undefined;
    const spans = onBoth((side) => {
      const { operator, kind, left, start } = Object(pair[side]);
      const at = this.trees[side].file.text.indexOf(operator ?? kind, left?.end ?? start);
      return { start: at, end: at + (operator ?? kind).length };
    });
    return [this.#word(spans)];
  }

  #inList(parents: Both<Node>, key: string, all: Both<Node[]>): Replacement[] | undefined {
    const isOfNames = (side: SideName): boolean => all[side].every(({ type }) => /^(Im|Ex)portSpecifier$/.test(type));
    const starts = onBoth((side) => listStart(parents[side], key, this.trees[side].file.text));
    if (
      key === "specifiers" &&
      !(isOfNames("old") && isOfNames("new")) &&
      this.#digestsOf(all, "old").join() !== this.#digestsOf(all, "new").join()
    )
      return undefined;
    if (starts.old === undefined) return all.old.length + all.new.length === 0 ? [] : undefined;
    const named = this.#pairedByName(all);
    const lists = onBoth((side) => all[side].filter((node) => !named.some((pair) => pair[side] === node)));
    const replacements = named.flatMap((pair) => this.#between(pair));
    for (const change of alignTexts(this.#digestsOf(lists, "old"), this.#digestsOf(lists, "new"))) {
      const gap = {
        old: lists.old.slice(change.oldStart, change.oldEnd),
        new: lists.new.slice(change.newStart, change.newEnd),
      };
      let before = { old: lists.old[change.oldStart - 1], new: lists.new[change.newStart - 1] };
      const done = { old: 0, new: 0 };
      for (const pair of [...this.#pairedIn(gap), undefined]) {
        const ends = onBoth((side) => (pair ? gap[side].indexOf(pair[side]) : gap[side].length));
        const place = { key, all, before, starts: { old: starts.old, new: starts.new ?? 0 } };
        replacements.push(
          ...this.#unpaired(
            onBoth((side) => gap[side].slice(done[side], ends[side])),
            place,
          ),
        );
        if (pair) replacements.push(...this.#between(pair));
        [before, done.old, done.new] = [pair ?? before, ends.old + 1, ends.new + 1];
      }
    }
    return replacements;
  }

  #digestsOf(lists: Both<Node[]>, side: SideName): string[] {
    return lists[side].map((node) => String(this.trees[side].digestOf(node)));
  }

  /** Where a function, a method or an import stands does not matter. */
  #pairedByName(lists: Both<Node[]>): Both<Node>[] {
    const byName = onBoth((side) => new Map(lists[side].map((node) => [hoistedNameOf(node), node])));
    return [...byName.old].flatMap(([name, old]) => {
      const now = name === undefined ? undefined : byName.new.get(name);
      return now ? { old, new: now } : [];
    });
  }

  /** The likest two first, and then those before and after them. */
  #pairedIn(gap: Both<Node[]>): Both<Node>[] {
    if (gap.old.length * gap.new.length > MOST_PAIRS) return [];
    const labels = onBoth((side) => gap[side].map((node) => this.#labelsOf(side, node)));
    const isOnly = gap.old.length === 1 && gap.new.length === 1;
    const candidates = gap.old.flatMap((old, oldAt) =>
      gap.new.flatMap((now, newAt) => {
        const isNamesake = subjectOf(old) !== undefined && subjectOf(old) === subjectOf(now);
        const likeness = isNamesake ? 1 : likenessOf(labels.old[oldAt] ?? [], labels.new[newAt] ?? []);
        const isApart =
          /^Import/.test(old.type) ||
          (this.isInert("old", old) && this.isInert("new", now) && likeness < LEAST_LIKENESS);
        const isAlike =
          likeness >= LEAST_LIKENESS && (old.type === now.type || /^Export/.test(old.type) || /^Export/.test(now.type));
        const isInPlace = gap.old.length === gap.new.length && oldAt === newAt && /Literal$/.test(old.type);
        return !isApart && (isOnly || isAlike || isInPlace) ? { oldAt, newAt, likeness } : [];
      }),
    );
    const chosen: typeof candidates = [];
    for (const each of candidates.sort((a, b) => b.likeness - a.likeness))
      if (chosen.every(({ oldAt, newAt }) => (oldAt - each.oldAt) * (newAt - each.newAt) > 0)) chosen.push(each);
    return chosen
      .sort((a, b) => a.oldAt - b.oldAt)
      .map(({ oldAt, newAt }) => ({ old: gap.old[oldAt] as Node, new: gap.new[newAt] as Node }));
  }

  /** Each declaration that only names something comes or goes alone. The rest of the old gives way to the rest of the new. */
  #unpaired(nodes: Both<Node[]>, place: ListPlace): Replacement[] {
    const { key, all, before, starts } = place;
    const separator = SEPARATORS[key] ?? "";
    const textOf = (some: Node[]): string => some.map((node) => this.trees.new.textOf(node)).join(separator);
    const pointOn = (side: SideName): Span => {
      const after = before[side]?.end ?? starts[side];
      const next = all[side].find(({ start }) => (start ?? 0) >= after);
      // Removed code stands at the line where it is missing.
      const start = side === "new" && next ? (next.start ?? 0) : after;
      return { start, end: start };
    };
    const added = (some: Node[]): Replacement => {
      const { start } = pointOn("old");
      const text = before.old
        ? separator + textOf(some)
        : textOf(some) + (all.old.length > 0 || separator === "\n" ? separator : "");
      const lead = before.old || separator === ", " ? "" : separator;
      return {
        ...this.#replaced({ old: [], new: some }),
        spans: { old: { start, end: start }, new: spanOf(some) },
        text: lead + text,
      };
    };
    const removed = (node: Node): Replacement => {
      const { start, end } = spanOf([node]);
      const comma =
        separator === ", " ? (/^\s*,/.exec(this.trees.old.file.text.slice(end, end + 200))?.[0].length ?? 0) : 0;
      return {
        ...this.#replaced({ old: [node], new: [] }),
        spans: { old: { start, end: end + comma }, new: pointOn("new") },
      };
    };
    const inert = onBoth((side) => nodes[side].filter((node) => this.isInert(side, node)));
    const rest = onBoth((side) => nodes[side].filter((node) => !inert[side].includes(node)));
    const isInOnePiece = rest.old.every((node, at) => all.old[all.old.indexOf(rest.old[0] as Node) + at] === node);
    const others =
      rest.old.length > 0 && rest.new.length > 0 && isInOnePiece
        ? [{ ...this.#replaced(rest), text: textOf(rest.new) }]
        : [...rest.old.map(removed), ...(rest.new.length > 0 ? [added(rest.new)] : [])];
    return [...inert.new.map((node) => added([node])), ...others, ...inert.old.map(removed)];
  }

  #replaced(nodes: Both<Node[]>): Replacement {
    const text = nodes.new.map((node) => this.trees.new.textOf(node)).join("");
    return { nodes, spans: onBoth((side) => spanOf(nodes[side])), text, owner: this.#owner };
  }

  #word(spans: Both<Span>): Replacement {
    const text = this.trees.new.file.text.slice(spans.new.start, spans.new.end);
    return { nodes: { old: [], new: [] }, spans, text, owner: this.#owner };
  }

  #likeness(pair: Both<Node>): number {
    return likenessOf(this.#labelsOf("old", pair.old), this.#labelsOf("new", pair.new));
  }

  #labelsOf(side: SideName, node: Node): string[] {
    return this.trees[side].nodesIn(node).map((each) => this.trees[side].labelOf(each));
  }
}

/** A gap in a list, after the items `before` it or else at the list's start. */
interface ListPlace {
  key: string;
  all: Both<Node[]>;
  before: Both<Node | undefined>;
  starts: Both<number>;
}

function spanOf(nodes: readonly Node[]): Span {
  return { start: nodes[0]?.start ?? 0, end: nodes.at(-1)?.end ?? 0 };
}
