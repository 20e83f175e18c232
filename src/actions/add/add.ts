import { Inputs } from "../../manifest/inputs.js";
import { artifactsOf, readProposals } from "../../manifest/manifest.js";
import { misuse } from "../../model/failure.js";
import { canonical, MANIFEST, PROPOSALS } from "../../model/paths.js";
import { type Envelope, envelope } from "../../reply/envelope.js";
import { replying } from "../../reply/errors.js";
import { type Outcome, outcomeWithDiffs } from "../../reply/outcome.js";
import type { RunOptions } from "../../run/options.js";
import { type Session, withSession } from "../../run/session.js";
import { commandLine } from "./command-line.js";
import { appendTable, entryText, NO_NOISE, type ProbeDraft, specOf } from "./draft.js";
import { fixturesOf } from "./fixtures.js";
import { recordCommand } from "./record-command.js";
import { tryOut } from "./try-out.js";

export interface AddOptions extends RunOptions {
  id: string;
  /** One shell command, or a program and its arguments. */
  command: readonly string[];
  each?: string | undefined;
  eachLine?: string | undefined;
  propose?: boolean | undefined;
}

export interface AddReply extends Envelope {
  file: string;
  probe: ProbeDraft;
  /** The text that was appended. */
  toml: string;
  /** The distinct exit codes that the command gave. */
  exits: number[];
}

/** Tries a command, and declares it as a probe with the inputs and the rules that it needs. */
export function add(options: AddOptions): Promise<AddReply | Outcome> {
  return replying("add", () => {
    const { id, command, each, eachLine } = options;
    const draft: ProbeDraft = {
      id,
      each,
      each_line: eachLine,
      run: commandLine(command, options),
      deps: [],
      ...NO_NOISE,
    };
    specOf(draft);
    return withSession("add", options, (session) => addIn(session, draft, options.propose ? PROPOSALS : MANIFEST));
  });
}

async function addIn(session: Session, draft: ProbeDraft, file: string): Promise<AddReply | Outcome> {
  const { root } = session.project;
  refuseClash(session, draft, file);
  session.secrets.refuseIn(file, entryText(draft));
  const deps = await fixturesOf(draft.run, new Inputs(root, artifactsOf(session.manifest.probe)));
  const tried = await tryOut(session, specOf({ ...draft, deps }));
  if (tried.refused) return outcomeWithDiffs("add", tried.refused, session.bytesOf, {});

  const probe = { ...draft, deps, ...tried.noise };
  appendTable(root, file, entryText(probe));
  const next =
    file === MANIFEST
      ? envelope("add", "human", `check the entry, commit, then run \`${recordCommand(root)}\``)
      : envelope("add", "proceed", `tell the operator that ${PROPOSALS} has a new probe`);
  return { ...next, file, probe, toml: entryText(probe), exits: tried.exits };
}

function refuseClash({ manifest, project }: Session, { id, each, each_line }: ProbeDraft, file: string): void {
  const declared = {
    [MANIFEST]: [...manifest.probe, ...manifest.calls, ...manifest.metric],
    [PROPOSALS]: file === PROPOSALS ? readProposals(project.root) : [],
  };
  for (const [name, entries] of Object.entries(declared)) {
    if (entries.some((entry) => entry.id === id))
      throw misuse("add", `${name} already has "${id}"`, "choose another id");
  }
  const [flag, input] = each === undefined ? ["--each-line", each_line] : ["--each", each];
  if (input !== undefined && artifactsOf(manifest.probe).has(canonical(input))) {
    throw misuse("add", `"${input}" is another probe's artifact, deleted before each run`, `give ${flag} an input`);
  }
}
