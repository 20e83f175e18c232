import type { Manifest } from "../manifest/manifest.js";
import type { ProbeKind } from "../run/probe-kind.js";
import { commandKind } from "./command/kind.js";
import { vitestKind } from "./vitest/kind.js";

/** The kinds of probe that a project has. Test files come first, because they may declare commands. */
export function kindsOf(manifest: Manifest): ProbeKind[] {
  return manifest.vitest ? [vitestKind, commandKind] : [commandKind];
}
