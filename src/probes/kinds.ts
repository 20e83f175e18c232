import type { Manifest } from "../manifest/manifest.js";
import type { ProbeKind } from "../run/probe-kind.js";
import { commandKind } from "./command/kind.js";
import { vitestKind } from "./vitest/kind.js";

/** The kinds of probe that a project has. Test files come first, because they may declare commands. */
export async function kindsOf(manifest: Manifest): Promise<ProbeKind[]> {
  const kinds: ProbeKind[] = manifest.vitest ? [vitestKind, commandKind] : [commandKind];
  // Calls bring a parser, which other projects should not wait for.
  return manifest.calls.length > 0 ? [...kinds, (await import("./calls/kind.js")).callKind] : kinds;
}
