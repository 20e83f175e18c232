import { join } from "node:path";
import type { Pin } from "../model/baseline.js";
import { forOperator } from "../model/failure.js";
import type { Content, Observation } from "../model/observation.js";
import { canonical } from "../model/paths.js";
import type { Fallible } from "../model/run.js";
import { KIB, messageOf, readBounded } from "../util/files.js";
import { hashOf } from "../util/hash.js";
import type { ProbeSpec } from "./schema.js";

const SPEC_LIMIT = 256 * KIB;

/** A pin as its spec files state it now. */
export interface StatedPin extends Pin {
  expected: Observation;
  /** The specs' bytes by hash, for the blobs and for diffs. */
  bytes: ReadonlyMap<string, Buffer>;
}

export function specFilesOf({ expect }: Pick<ProbeSpec, "expect">): string[] {
  return expect
    ? [expect.stdout, expect.stderr, ...Object.values(expect.files)].flatMap((path) => (path ? canonical(path) : []))
    : [];
}

export function readPin(root: string, expect: NonNullable<ProbeSpec["expect"]>): Fallible<StatedPin> {
  const specs = new Map<string, string>();
  const bytes = new Map<string, Buffer>();
  let reading: string | undefined;
  const contentOf = (path: string | undefined): Content => {
    reading = path;
    const spec = path === undefined ? Buffer.alloc(0) : readBounded(join(root, path), SPEC_LIMIT);
    if (!spec) throw new Error("it is missing");
    const hash = hashOf(spec);
    bytes.set(hash, spec);
    if (path !== undefined) specs.set(canonical(path), hash);
    return { hash, large: false };
  };
  try {
    const files = new Map(
      Object.entries(expect.files).map(([artifact, path]) => [canonical(artifact), contentOf(path)]),
    );
    const expected = { exit: expect.exit, stdout: contentOf(expect.stdout), stderr: contentOf(expect.stderr), files };
    return { seen: { specs, bytes, expected } };
  } catch (error) {
    const remedy = `the operator must restore or write it, in at most ${SPEC_LIMIT} bytes`;
    return { failure: forOperator(`its spec ${reading} cannot be read: ${messageOf(error)}`, remedy) };
  }
}
