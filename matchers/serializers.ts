// The project's serializers, as a worker finds them.

import { dirname } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { repairable } from "../src/model/failure.js";
import type { Fallible } from "../src/model/run.js";
import { attributed, loadSerializers } from "../src/values/serializer-module.js";
import type { Serializer } from "../src/values/serializers.js";
import { rootFor, settingsOf, type TestFile } from "./test-file.js";
import { injectWorkerConfig, snapshotSerializers, vitest } from "./vitest-internals.js";

const LOAD_SECONDS = 30;

let loaded: { root: string; serializers: Fallible<Serializer[]> } | undefined;

/** A matcher reads its value at once, so the manifest's module is loaded before any test runs. */
export async function loadManifestSerializers(): Promise<void> {
  const root = injectWorkerConfig()?.root ?? rootFor(dirname(vitest().expect.getState().testPath ?? ""));
  const path = namedModule(root);
  if (path !== undefined) loaded = { root, serializers: await loadSerializers(root, path, importThroughVite) };
}

/** The manifest's come first, so that what they take reads the same in and outside Vitest. */
export function serializersOf({ root, settings }: TestFile): Fallible<Serializer[]> {
  const { seen: named, failure } = settings.serializers === undefined ? { seen: [] } : loadedFor(root);
  if (failure) return { failure };
  const added = snapshotSerializers();
  if (!added) return { failure: repairable("vise cannot find this Vitest's snapshot serializers", "upgrade vise") };
  return { seen: [...named, ...added.map((serializer) => attributed(serializer, "a snapshot serializer of Vitest"))] };
}

function loadedFor(root: string): Fallible<Serializer[]> {
  if (loaded?.root === root) return loaded.serializers;
  const cause = "this worker first ran a test file of another vise project, so it lacks [values] serializers";
  return { failure: repairable(cause, "turn on Vitest's `isolate`, or run each project apart") };
}

/** A manifest that is missing or damaged fails the probes, which read it again, and not the ordinary tests. */
function namedModule(root: string): string | undefined {
  try {
    return (injectWorkerConfig() ?? settingsOf(root)).serializers;
  } catch {
    return undefined;
  }
}

/** A module that imports vise waits for itself, and Vitest puts no limit on an import. */
function importThroughVite(file: string): Promise<object> {
  const late = delay(LOAD_SECONDS * 1000, undefined, { ref: false }).then(() => {
    throw new Error(`it took over ${LOAD_SECONDS} s, as it does if it imports vise`);
  });
  return Promise.race([vitest().vi.importActual<object>(file), late]);
}
