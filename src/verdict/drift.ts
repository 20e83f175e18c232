import { type Baseline, type Conditions, type Declaration, DISPUTED, type Fingerprint } from "../model/baseline.js";
import { type Failure, forOperator, NOT_RECORDED, RESTORE_OR_RECORD, repairable } from "../model/failure.js";
import { changedKeys } from "../text/order.js";
import { clip, listOf } from "../text/phrases.js";

type Defined = Pick<Declaration, "runHash" | "source">;

/** Why a probe or metric is no longer the one that was recorded, if it is not. */
export function definitionDrift(declared: Defined | undefined, frozen: Defined | undefined): Failure | undefined {
  if (!frozen) return forOperator(NOT_RECORDED, RESTORE_OR_RECORD);
  if (!declared && frozen.source) {
    return forOperator(
      "in the baseline, but not reached: its test was skipped, renamed, deleted or left early",
      RESTORE_OR_RECORD,
    );
  }
  if (!declared) return forOperator("in the baseline, but no longer declared or its case is gone", RESTORE_OR_RECORD);
  if (declared.runHash === frozen.runHash) return undefined;
  if (frozen.runHash === DISPUTED)
    return forOperator(
      "both sides of a merge changed it",
      "ask the operator to review it with `vise record --preview`",
    );
  return forOperator("its definition changed since it was recorded", RESTORE_OR_RECORD);
}

export function probeDrift(declared: Declaration | undefined, frozen: Declaration | undefined): Failure | undefined {
  const redefined = definitionDrift(declared, frozen);
  if (redefined || !declared || !frozen) return redefined;
  if (isCodeEdited(declared, frozen)) {
    return forOperator(
      "its code in the test file changed since it was recorded, or that of a helper, hook or mock that it uses",
      RESTORE_OR_RECORD,
    );
  }
  const specs = declared.pin && frozen.pin ? changedKeys(frozen.pin.specs, declared.pin.specs) : [];
  if (specs.length > 0)
    return forOperator(`its spec changed since it was recorded: ${listOf(specs)}`, RESTORE_OR_RECORD);
  const changed = changedKeys(frozen.deps, declared.deps);
  if (changed.length === 0) return undefined;
  return repairable(
    `its input changed since it was recorded: ${listOf(changed)}`,
    "restore the recorded bytes (if git converts its line endings, mark it -text in .gitattributes and check it out again); only the operator can record a new input",
  );
}

/** An older entry has no hash of its code, and neither has a probe that failed before it gave a result. */
export function isCodeEdited(one: Defined, other: Defined): boolean {
  const [was, now] = [one.source?.code, other.source?.code];
  return was !== undefined && now !== undefined && was !== now;
}

/** Drift that concerns every probe, by failure key. `printed` is what the fingerprint commands print now. */
export function environmentDrift(
  frozen: Fingerprint,
  now: Conditions,
  printed: ReadonlyMap<string, string>,
): Map<string, Failure> {
  const drift = new Map<string, Failure>();
  const changes = fingerprintChanges(frozen, { ...now, env: printed });
  if (changes.length > 0) {
    const remedy = "restore the recorded tools and settings, or ask the operator to record again";
    drift.set("fingerprint", forOperator(`the environment differs from the recorded one: ${listOf(changes)}`, remedy));
  }
  if (frozen.setupHash !== now.setupHash) {
    drift.set("@setup", forOperator("[setup] changed since the baseline was recorded", RESTORE_OR_RECORD));
  }
  if (frozen.vitestHash !== now.vitestHash) {
    drift.set("@vitest", forOperator("[vitest] changed since the baseline was recorded", RESTORE_OR_RECORD));
  }
  return drift;
}

export function protectedChanges(before: Baseline["protected"], after: Baseline["protected"]): string[] {
  const how = (path: string): string => (!before.has(path) ? "added" : after.has(path) ? "edited" : "removed");
  return changedKeys(before, after).map((path) => `${path} was ${how(path)}`);
}

export function protectedDrift(frozen: Baseline["protected"], now: Baseline["protected"]): Failure | undefined {
  const changes = protectedChanges(frozen, now);
  return changes.length > 0 ? forOperator(`protected files changed: ${listOf(changes)}`, RESTORE_OR_RECORD) : undefined;
}

type Settings = Pick<Fingerprint, "stubs" | "pass" | "env" | "serializers">;

export function fingerprintChanges(before: Settings, after: Settings): string[] {
  const [was, now] = [settingsOf(before), settingsOf(after)];
  const show = (value?: string): string => (value === undefined ? "not set" : `"${clip(value, 120)}"`);
  return changedKeys(was, now).map((name) => `${name} was ${show(was.get(name))}, is ${show(now.get(name))}`);
}

function settingsOf({ stubs, pass, env, serializers }: Settings): Map<string, string> {
  const settings = new Map(Object.entries(stubs).map(([name, value]) => [`stubs.${name}`, value]));
  if (pass.length > 0) settings.set("env.pass", pass.join(" "));
  if (serializers !== undefined) settings.set("values.serializers", serializers);
  for (const [command, output] of env) settings.set(`\`${command}\``, output);
  return settings;
}
