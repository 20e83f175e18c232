import { isUtf8 } from "node:buffer";
import { readBlob } from "../baseline/blobs.js";
import { loadBaseline } from "../baseline/load.js";
import { textOf } from "../diff/decoding.js";
import { bytesOfContent } from "../diff/edits.js";
import { findProject } from "../git/project.js";
import { namesOf } from "../manifest/select.js";
import { type Baseline, DISPUTED, type FrozenProbe } from "../model/baseline.js";
import { forOperator, misuse, Refusal } from "../model/failure.js";
import { type Channel, type Content, differences, formOf, NOTHING_OBSERVED } from "../model/observation.js";
import { LOCKFILE } from "../model/paths.js";
import { type Envelope, envelope } from "../reply/envelope.js";
import { replying } from "../reply/errors.js";
import type { Outcome } from "../reply/outcome.js";
import type { CommonOptions } from "../run/options.js";
import { listOf } from "../text/phrases.js";
import { nearest } from "../text/suggest.js";
import { UNRECORDED } from "../verdict/judge.js";

interface ShowOptions extends Pick<CommonOptions, "cwd"> {
  id: string;
  /** The name of the one output to give. */
  only?: string | undefined;
}

/** It has `text`, `base64` or `large`. */
export interface FrozenOutput {
  channel: Channel;
  /** The channel's name, or a file's path. */
  name: string;
  hash: string;
  form?: string | undefined;
  text?: string;
  base64?: string;
  large?: true;
}

export interface ShowReply extends Envelope {
  id: string;
  /** The frozen exit code, if the probe is a command. */
  probe_exit?: number | undefined;
  outputs: FrozenOutput[];
}

export const NOT_KEPT = "only its hash is frozen, since it is larger than [vise] keep";
export const RAISE_KEEP = "raise that, and record it again";

/** What the baseline holds for one probe. It runs nothing, and takes no lock. */
export function show({ cwd, id: name, only }: ShowOptions): Promise<ShowReply | Outcome> {
  return replying("show", async () => {
    const { root } = await findProject("show", cwd);
    const baseline = loadBaseline(root, "")?.baseline;
    if (!baseline) throw new Refusal(LOCKFILE, UNRECORDED);
    const [id, { observation, runHash }] = probeNamed(name, baseline);
    const outputs = differences(NOTHING_OBSERVED, observation).flatMap(({ channel, label, after }) =>
      typeof after === "object" ? { channel, name: label, ...contentReply(root, after) } : [],
    );
    return {
      ...(runHash === DISPUTED
        ? envelope("show", "human", "both sides of a merge changed this, so review it; this is the output before them")
        : envelope("show", "proceed", "this is the frozen output")),
      id,
      probe_exit: observation.exit,
      outputs: only === undefined ? outputs : [outputNamed(only, outputs)],
    };
  });
}

/** An id, or else the parent of exactly one id. */
function probeNamed(name: string, { probes }: Baseline): [string, FrozenProbe] {
  const exact = probes.get(name);
  if (exact) return [name, exact];
  const children = [...probes].filter(([id, probe]) => namesOf(id, probe).includes(name));
  const [only] = children;
  if (only && children.length === 1) return only;
  const ids = only ? children.map(([id]) => id) : [...probes.keys()].filter((id) => id.includes(name));
  const quoted = ids.map((id) => `"${id}"`);
  if (only) throw misuse("show", `"${name}" names ${ids.length} probes`, `give one of ${listOf(quoted, 10)}`);
  const guess = ids.length > 0 ? listOf(quoted, 10) : probes.size > 0 && `"${nearest(name, probes.keys())}"`;
  const remedy = `${guess ? `try ${guess}; ` : ""}for a probe that is not recorded yet, use \`vise run\``;
  throw misuse("show", `the baseline has no probe "${name}"`, remedy);
}

function outputNamed(name: string, outputs: readonly FrozenOutput[]): FrozenOutput {
  const output = outputs.find((each) => each.name === name);
  if (!output) {
    const names = listOf(
      outputs.map((each) => each.name),
      10,
    );
    throw misuse("show", `the probe has no output "${name}"`, names ? `give one of ${names}` : "leave out --only");
  }
  if (output.large) throw new Refusal("show", forOperator(`${name} cannot be shown: ${NOT_KEPT}`, RAISE_KEEP));
  return output;
}

function contentReply(root: string, content: Content): Omit<FrozenOutput, "channel" | "name"> {
  const known = { hash: content.hash, form: formOf(content) };
  if (content.large) return { ...known, large: true };
  const bytes = bytesOfContent(content, (hash) => readBlob(root, hash));
  if (!bytes) throw new Refusal(LOCKFILE, forOperator("the baseline changed while it was read", "run this again"));
  const text = isUtf8(bytes) ? textOf(bytes) : undefined;
  return text === undefined ? { ...known, base64: bytes.toString("base64") } : { ...known, text };
}
