/**
 * The rules by which a probe is declared and observed. They change only under a new number, and an entry is always
 * replayed under its own. docs/formats.md lists the differences.
 */
export type RulesVersion = (typeof ALL_RULES)[number];

export const ALL_RULES = [1, 2, 3] as const;

export const CURRENT_RULES = 3;

/** A probe that is not recorded will be recorded under the current rules. */
export function rulesOf(recorded: ReadonlyMap<string, { rules: RulesVersion }>, id: string): RulesVersion {
  return recorded.get(id)?.rules ?? CURRENT_RULES;
}
