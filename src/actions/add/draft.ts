import { randomUUID } from "node:crypto";
import { readFileSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { TomlDocument } from "../../manifest/document.js";
import { parseManifest } from "../../manifest/manifest.js";
import { type CommandSpec, type ProbeSpec, proposalsSchema } from "../../manifest/schema.js";
import { misuse, Refusal } from "../../model/failure.js";
import { MANIFEST } from "../../model/paths.js";
import type { Noise } from "../../scrub/rules.js";
import { formatNoise, quoted } from "../../scrub/suggest-rules.js";
import { Secrets } from "../../secrets/secrets.js";
import { decodeDocument } from "../../text/document-text.js";
import { ifPresent } from "../../util/files.js";

export interface ProbeDraft extends Noise {
  id: string;
  run: string;
  each?: string | undefined;
  each_line?: string | undefined;
  deps: string[];
}

export const NO_NOISE: Noise = { scrub: [], sort: false };

export function entryText(entry: ProbeDraft): string {
  const lines = [
    "[[probe]]",
    `id = ${tomlString(entry.id)}`,
    entry.each !== undefined && `each = ${tomlString(entry.each)}`,
    entry.each_line !== undefined && `each_line = ${tomlString(entry.each_line)}`,
    `run = ${tomlString(entry.run)}`,
    entry.deps.length > 0 && `deps = [${entry.deps.map(tomlString).join(", ")}]`,
    formatNoise(NO_NOISE, entry, "toml"),
  ];
  return lines.filter(Boolean).join("\n");
}

export function callsTable(id: string, path: string): string {
  return `[[probe]]\nid = ${tomlString(id)}\ncalls = ${tomlString(path)}`;
}

export function setupTable({ run, timeout }: CommandSpec): string {
  return `[setup]\nrun = ${quoted(run)}\ntimeout = ${timeout}`;
}

/** The entry as the manifest will read it. Whatever is wrong with it came from the command line. */
export function specOf(entry: ProbeDraft): ProbeSpec {
  return checkedEntry("add", entryText(entry)) as ProbeSpec;
}

export function checkedEntry(command: string, text: string): unknown {
  try {
    return new TomlDocument("", text).validate(proposalsSchema).probe[0];
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw misuse(command, error.failure.cause.replace(/^:\d+: /, ""), `see \`vise help ${command}\``);
  }
}

/** Adds a table to the manifest or the proposals, unless that would make the file invalid. */
export function appendTable(root: string, name: string, table: string): void {
  appendText(root, name, (text) => {
    const gap = text === "" || text.endsWith("\n\n") ? "" : text.endsWith("\n") ? "\n" : "\n\n";
    const addition = `${gap}${table}\n`;
    refuseInvalid(new TomlDocument(name, text + addition));
    return addition;
  });
}

/** Adds text after the file's own bytes, in its own line endings, or leaves the file as it was. */
export function appendText(root: string, name: string, additionTo: (text: string) => string): void {
  const path = ifPresent(() => realpathSync(join(root, name))) ?? join(root, name);
  const before = ifPresent(() => readFileSync(path)) ?? Buffer.alloc(0);
  const addition = additionTo(decodeDocument(before));
  new Secrets(root).refuseIn(name, addition);
  const newline = before.includes("\r\n") ? "\r\n" : "\n";
  const after = Buffer.concat([before, Buffer.from(addition.replaceAll("\n", newline))]);
  const draft = `${path}.${randomUUID()}`;
  try {
    writeFileSync(draft, after, { flush: true, mode: ifPresent(() => statSync(path).mode) });
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

function refuseInvalid(document: TomlDocument): void {
  try {
    if (document.name === MANIFEST) parseManifest(document);
    else document.validate(proposalsSchema);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new Refusal(error.key, {
      ...error.failure,
      cause: `${document.name} would be invalid with a [[probe]] at its end (${error.failure.cause})`,
      remedy: "write its probes as [[probe]] tables, not as probe = [...]",
    });
  }
}

/** A literal string where that spares the reader escapes. */
export function tomlString(text: string): string {
  return /["\\]/.test(text) && !/['\p{Cc}]/u.test(text) ? `'${text}'` : quoted(text);
}
