import { isUtf8 } from "node:buffer";
import { type Failure, forOperator, repairable } from "../model/failure.js";
import type { RulesVersion } from "../model/rules.js";
import { clip } from "../text/phrases.js";
import { rootFolder, scratchFolders, withoutAnsi, withoutFolders, withoutPort } from "./built-ins.js";
import { type ByteText, fromByteText, toByteText } from "./byte-text.js";
import { withoutDurations } from "./durations.js";
import { maskJson } from "./json.js";
import { type BuiltIn, compilePattern, type Mask, maskOf, type Noise, type OwnValues, SCRUB_LIMIT } from "./rules.js";
import { withoutStackPositions } from "./stack-traces.js";
import { TimeBudget } from "./time-budget.js";
import { withoutTimestamps } from "./timestamps.js";
import { UuidNumbers } from "./uuids.js";

/** A `value` is serialized text, whose `json` rules the serializer has applied. */
export type OutputKind = "stdout" | "stderr" | "file" | "value";

const LIMIT = `${SCRUB_LIMIT / 1024 / 1024} MiB`;

export class ScrubError extends Error {
  constructor(readonly failure: Failure) {
    super(failure.cause);
  }
}

/** Removes the declared noise from the outputs of one run of one probe. */
export class Scrubber {
  private readonly uuids = new UuidNumbers();
  private readonly budget: TimeBudget;
  private readonly mask: Mask | undefined;
  private sawStdout = false;
  private sawJson = false;

  constructor(
    private readonly noise: Noise,
    private readonly own: OwnValues,
    private readonly timeoutSeconds: number,
    private readonly rules: RulesVersion,
  ) {
    this.budget = new TimeBudget(timeoutSeconds * 1000);
    this.mask = maskOf(noise.scrub);
  }

  /** Pass sorted streams last: their UUIDs then take the numbers that ordered outputs gave them. */
  apply(bytes: Buffer, kind: OutputKind): Buffer {
    return this.scrubbed(bytes, kind, (text) => this.uuids.replace(text));
  }

  /** What `apply` would make of a file, without numbering any UUID. */
  preview(bytes: Buffer): Buffer {
    return this.scrubbed(bytes, "file", (text) => this.uuids.preview(text));
  }

  /** The path of an output file, through every rule but `ansi` and `json`. */
  name(name: string): string {
    const text = this.withoutPlainNoise(toByteText(name));
    return fromByteText(this.uses("uuid") ? this.uuids.replace(text) : text);
  }

  previewName(name: string): string {
    const text = this.withoutPlainNoise(toByteText(name));
    return fromByteText(this.uses("uuid") ? this.uuids.preview(text) : text);
  }

  private scrubbed(bytes: Buffer, kind: OutputKind, numbered: (text: ByteText) => ByteText): Buffer {
    const sorts = this.noise.sort && (kind === "stdout" || kind === "stderr");
    if (bytes.length === 0 || (this.noise.scrub.length === 0 && !sorts)) return bytes;
    if (kind === "file" && (bytes.includes(0) || !isUtf8(bytes))) return bytes;
    if (bytes.length > SCRUB_LIMIT) {
      throw new ScrubError(repairable(`${kind} is over ${LIMIT}, the most that can be scrubbed`, "make it smaller"));
    }
    this.sawStdout ||= kind === "stdout";

    // The order is fixed, so that no general rule takes a bite out of what a more exact one would match.
    let text = bytes.toString("latin1");
    if (this.uses("ansi")) text = withoutAnsi(text);
    text = this.withoutPlainNoise(this.masked(text, kind));
    if (sorts) text = this.sorted(text);
    else if (this.uses("uuid")) text = numbered(text);

    if (text.length > SCRUB_LIMIT) throw tooLarge("scrubbing");
    return Buffer.from(text, "latin1");
  }

  /** The rules that need neither the structure of a text nor the other outputs. */
  private withoutPlainNoise(original: ByteText): ByteText {
    let text = withoutFolders(original, [
      ...(this.uses("root") ? rootFolder(this.own) : []),
      ...(this.uses("tmp") ? scratchFolders(this.own) : []),
    ]);
    for (const rule of this.noise.scrub) {
      if (typeof rule === "object" && "pattern" in rule) text = this.replaced(text, rule.pattern, rule.with);
    }
    if (this.uses("stack")) text = withoutStackPositions(text);
    if (this.uses("timestamp")) text = withoutTimestamps(text, this.rules);
    if (this.uses("duration")) text = withoutDurations(text, this.rules);
    if (this.uses("port") && this.own.port !== undefined) text = withoutPort(text, this.own.port);
    return text;
  }

  /** Call after the last output. */
  finish(): void {
    if (!this.mask || !this.sawStdout || this.sawJson) return;
    throw new ScrubError(
      repairable(
        "a json scrub rule needs JSON, but neither stdout nor any other output is JSON or NDJSON",
        "make the command print JSON alone, or ask the operator to use a pattern rule",
      ),
    );
  }

  private uses(rule: BuiltIn): boolean {
    return this.noise.scrub.includes(rule);
  }

  private masked(text: ByteText, kind: OutputKind): ByteText {
    const { mask } = this;
    if (!mask) return text;
    const masked = kind === "value" ? text : this.inTime("a json scrub rule", () => maskJson(text, mask));
    this.sawJson ||= masked !== undefined;
    return masked ?? text;
  }

  private replaced(text: ByteText, pattern: string, replacement: string): ByteText {
    const rule = `the scrub pattern /${clip(pattern, 60)}/`;
    return this.inTime(rule, () => {
      const result = fromByteText(text).replace(compilePattern(pattern), replacement);
      if (result.length > SCRUB_LIMIT) throw tooLarge(rule);
      return toByteText(result);
    });
  }

  private sorted(text: ByteText): ByteText {
    const ending = text.endsWith("\n") ? "\n" : "";
    let lines = text.slice(0, text.length - ending.length).split("\n");
    if (this.uses("uuid")) {
      this.uuids.reserve(lines);
      lines = lines.map((line) => this.uuids.replace(line));
    }
    return lines.sort().join("\n") + ending;
  }

  private inTime<Result>(rule: string, work: () => Result): Result {
    let cause = `${rule} ran past the probe's timeout of ${this.timeoutSeconds} s`;
    try {
      const done = this.budget.spend(work);
      if (done) return done.result;
    } catch (error) {
      // The engine's own limits: the longest string, and the deepest backtracking.
      if (!(error instanceof RangeError)) throw error;
      cause = `${rule} needs too much memory for this output`;
    }
    throw new ScrubError(forOperator(cause, "ask the operator to simplify the rule: avoid nested repetition"));
  }
}

function tooLarge(culprit: string): ScrubError {
  return new ScrubError(
    forOperator(`${culprit} makes an output larger than ${LIMIT}`, "ask the operator to narrow the probe's rules"),
  );
}
