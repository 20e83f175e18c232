import { CURRENT_RULES } from "../model/rules.js";
import { hashOf } from "../util/hash.js";
import { withScrubbedNames } from "./names.js";
import { BUILT_IN_RULES, type BuiltIn, type Noise, type OwnValues, type ScrubRule } from "./rules.js";
import { type OutputKind, Scrubber, ScrubError } from "./scrubber.js";

/** The outputs of one run. */
export interface Sample {
  own: OwnValues;
  outputs: readonly { kind: OutputKind; bytes: Buffer }[];
  /** The entries of an observed folder, whose names are scrubbed too. */
  tree?: readonly { name: string; form?: string | undefined; bytes: Buffer }[];
}

type Pair = readonly [Sample, Sample];
type Cure = BuiltIn | "sort";

/** The fewest built-in rules that make every pair agree. Between equals, it does without `sort`. */
export function suggestNoise(pairs: readonly Pair[], options: { canSort: boolean }): Noise | undefined {
  const differing = pairs.filter((pair) => !agrees(pair, []));
  const cures: Cure[] = options.canSort ? [...BUILT_IN_RULES, "sort"] : [...BUILT_IN_RULES];
  try {
    if (!differing.every((pair) => agrees(pair, cures))) return undefined;
    const useful = cures.filter((cure) => differing.some((pair) => pair.some((sample) => alters(cure, sample))));
    // A pair that defeated one set is likely to defeat the next, so it is tried first.
    const hardest: Pair[] = [];
    for (const set of [...subsetsOf(useful).sort((a, b) => a.length - b.length), cures]) {
      if (!hardest.every((pair) => agrees(pair, set))) continue;
      const unmet = pairs.find((pair) => !agrees(pair, set));
      if (!unmet) return noiseOf(set);
      hardest.push(unmet);
    }
  } catch (error) {
    if (!(error instanceof ScrubError)) throw error;
  }
  return undefined;
}

function noiseOf(cures: readonly Cure[]): Noise {
  return { scrub: cures.filter((cure) => cure !== "sort"), sort: cures.includes("sort") };
}

function subsetsOf(cures: readonly Cure[]): Cure[][] {
  const sets: Cure[][] = [[]];
  for (const cure of cures) sets.push(...sets.map((set) => [...set, cure]));
  return sets;
}

function scrubbed({ own, outputs, tree = [] }: Sample, cures: readonly Cure[]): Buffer[] {
  // Built-in rules spend none of the time budget.
  const scrubber = new Scrubber(noiseOf(cures), own, 0, CURRENT_RULES);
  const apply = ({ kind, bytes }: Sample["outputs"][number]): Buffer => scrubber.apply(bytes, kind);
  const isStream = ({ kind }: { kind: OutputKind }): boolean => kind === "stdout" || kind === "stderr";
  // In the order of a real run, which decides the numbers of UUIDs.
  const results = outputs.filter((output) => !isStream(output)).map(apply);
  const entries = withScrubbedNames(tree, {
    name: (name) => scrubber.name(name),
    previewName: (name) => scrubber.previewName(name),
    previewContent: ({ form, bytes }) => `${form} ${hashOf(scrubber.preview(bytes))}`,
  });
  for (const [name, { form, bytes }] of entries) {
    results.push(Buffer.from(JSON.stringify([name, form])), scrubber.apply(bytes, "file"));
  }
  return [...results, ...outputs.filter(isStream).map(apply)];
}

function same(first: readonly Buffer[], second: readonly Buffer[]): boolean {
  return first.length === second.length && first.every((bytes, index) => second[index]?.equals(bytes));
}

function agrees([first, second]: Pair, cures: readonly Cure[]): boolean {
  return same(scrubbed(first, cures), scrubbed(second, cures));
}

function alters(cure: Cure, sample: Sample): boolean {
  return !same(scrubbed(sample, [cure]), scrubbed(sample, []));
}

/** The lines to paste into a probe, in place of those that it has. */
export function formatNoise(existing: Noise, added: Noise, syntax: "toml" | "js"): string {
  const field = (key: string, value: string): string => (syntax === "toml" ? `${key} = ${value}` : `${key}: ${value}`);
  const written = (rule: ScrubRule): string =>
    typeof rule === "string"
      ? quoted(rule)
      : `{ ${Object.entries(rule)
          .map(([key, text]) => field(key, quoted(text)))
          .join(", ")} }`;
  const rules = [...new Set([...existing.scrub, ...added.scrub])];
  const lines = [
    ...(rules.length > 0 ? [field("scrub", `[${rules.map(written).join(", ")}]`)] : []),
    ...(existing.sort || added.sort ? [field("sort", "true")] : []),
  ];
  return lines.map((line) => (syntax === "js" ? `${line},` : line)).join("\n");
}

/** A string for TOML and JavaScript alike. TOML forbids a raw DEL, which JSON allows. */
export function quoted(text: string): string {
  return JSON.stringify(text).replaceAll("\x7f", "\\u007f");
}
