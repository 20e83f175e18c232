import { Buffer } from "node:buffer";
import { randomUUID } from "node:crypto";
import type { RulesVersion } from "../model/rules.js";
import type { Mask } from "../scrub/rules.js";
import { foldedLiteral, isObject } from "./literals.js";
import { isMasked, type PathStep, pathText } from "./path.js";
import { MAX_BYTES, MAX_LEVELS, tooDeep, tooLarge, Unserializable, ValueRefusal } from "./refusal.js";
import { type Member, type Place, type Reader, type Reading, type Shape, Verbatim } from "./shape.js";
import { countsAsShared, holdsPublicData } from "./sharing.js";
import { Utf8Buffer } from "./utf8-buffer.js";

/** An object whose entries are being written. */
interface Frame {
  value: unknown;
  shape: Shape;
  indent: string;
  suffix: string;
  start: number;
  cyclesBefore: number;
  isEmpty: boolean;
  /** Absent where it does not count whether its members are shared. */
  sharing: Sharing | undefined;
}

/** A part that is still on its way. Its marker stands in the text until then. */
interface Awaited {
  marker: string;
  part: Promise<unknown>;
  steps: PathStep[];
}

/** A path, from its last step back. Each object shares all but that step with the one that holds it. */
interface Trail {
  step: PathStep;
  before: Trail | undefined;
}

interface Sharing {
  trail: Trail | undefined;
}

const MASKED = "<masked>";
const PATH_ENDS_SHOWN = 10;

/** Writes one value depth first, on a stack of its own so that depth cannot overflow the caller's. */
export class ValueWriter implements Place {
  readonly sortKeys: boolean;
  readonly rules: RulesVersion;
  readonly blindSpots = new Set<string>();
  readonly #read: Reader<unknown>;
  readonly #mask: Mask | undefined;
  readonly #frames: Frame[] = [];
  readonly #ancestorLevels = new Map<unknown, number>();
  readonly #awaited: Awaited[] = [];
  /** Where each object was first met, in the places where sharing counts. */
  readonly #firstPlaces = new Map<object, Trail | undefined>();
  #steps: PathStep[] = [];
  #output = new Utf8Buffer();
  /** Copying an object's earlier text lets a value that doubles at each level reach the size limit at once. */
  #written = new Map<unknown, { level: number; start: number; end: number }>();
  #cycles = 0;
  #instances = 0;
  #printing: number;

  /** With `isPart`, the value is written as if a reader had asked for it with `print`. */
  constructor(read: Reader<unknown>, { sortKeys, rules }: Reading, mask: Mask | undefined, isPart: boolean) {
    this.#printing = Number(isPart);
    this.#read = read;
    this.sortKeys = sortKeys;
    this.rules = rules;
    this.#mask = mask;
  }

  /** Whatever can be read at once is, so later changes to the value do not show. */
  run(prefix: string, value: unknown): Buffer | Promise<Buffer> {
    try {
      this.#write(value, prefix, this.rules < 3 ? undefined : { trail: undefined });
      this.#output.write("\n");
    } catch (error) {
      throw this.#refusal(error);
    }
    return this.#awaited.length === 0 ? this.#output.bytes() : this.#fillIn(this.#output.bytes().toString());
  }

  get isRoot(): boolean {
    return this.#steps.length === 0 && this.#printing === 0;
  }

  get isInsideInstance(): boolean {
    return this.#instances > 0 || this.#printing > 0;
  }

  print(part: unknown, steps: readonly PathStep[]): string {
    const depth = this.#steps.length;
    const isHidden = steps.some((step) => this.#enter(step));
    const text = isHidden ? MASKED : this.#textOf(part);
    this.#steps.length = depth;
    return text;
  }

  /** Takes one step down, and says whether what stands there is masked. */
  #enter(step: PathStep): boolean {
    this.#steps.push(step);
    return this.#mask !== undefined && isMasked(this.#steps, this.#mask);
  }

  #textOf(part: unknown): string {
    const [output, written] = [this.#output, this.#written];
    [this.#output, this.#written] = [new Utf8Buffer(), new Map()];
    if (++this.#printing + this.#frames.length > MAX_LEVELS) throw tooDeep();
    this.#write(part, "");
    const text = this.#output.bytes().toString();
    this.#printing--;
    [this.#output, this.#written] = [output, written];
    return text;
  }

  later(part: Promise<unknown>): Verbatim {
    // If the value is refused first, nobody waits for this part.
    part.catch(() => {});
    const marker = `<awaited ${randomUUID()}>`;
    this.#awaited.push({ marker, part, steps: [...this.#steps] });
    return new Verbatim(marker);
  }

  noteBlindSpot(phrase: string): void {
    this.blindSpots.add(phrase);
  }

  #write(value: unknown, prefix: string, sharing?: Sharing): void {
    const outer = this.#frames.length;
    this.#begin(value, prefix, "", "", sharing);
    while (this.#frames.length > outer) this.#advance(this.#frames.at(-1) as Frame);
  }

  #advance(frame: Frame): void {
    const next = frame.shape.entries.next();
    if (next.done) {
      this.#end(frame);
      return;
    }
    if (frame.isEmpty) this.#output.write(`${frame.shape.open}\n`);
    frame.isEmpty = false;
    const indent = `${frame.indent}  `;
    if (typeof next.value === "string") this.#output.write(`${indent}${next.value},\n`);
    else this.#member(next.value, indent, frame);
  }

  #member(member: Member, indent: string, { sharing: outer, shape }: Frame): void {
    const { step, label, read, suffix = "," } = member;
    const counts = outer && holdsPublicData(member, shape.isInstance ?? false);
    const sharing = counts ? { trail: { step, before: outer.trail } } : undefined;
    if (this.#enter(step)) this.#finish(indent + label + MASKED, suffix);
    else this.#begin(read(), indent + label, indent, suffix, sharing);
  }

  #begin(value: unknown, lead: string, indent: string, suffix: string, sharing: Sharing | undefined): void {
    const note = sharing ? this.#noteOnSharing(value, sharing) : "";
    this.#output.write(lead + note);
    // The members of a frozen object can be shared, and its earlier text does not say so.
    const mayCopy = !sharing || note !== "";
    const read = Object(value) === value ? this.#readObject(value as object, mayCopy) : this.#read(value, this);
    if (read === undefined) this.#finish(foldedLiteral(value, indent), suffix);
    else if (typeof read === "string") this.#finish(indented(read, indent), suffix);
    else this.#open(value, read, indent, suffix, note ? undefined : sharing);
  }

  /** An object that was met before is written again in full, so that a mask at either place hides no more than it names. */
  #noteOnSharing(value: unknown, { trail }: Sharing): string {
    if (!isObject(value) || this.#ancestorLevels.has(value)) return "";
    if (!this.#firstPlaces.has(value)) {
      this.#firstPlaces.set(value, trail);
      return "";
    }
    if (!countsAsShared(value)) return "";
    const steps: PathStep[] = [];
    for (let at = this.#firstPlaces.get(value); at; at = at.before) steps.unshift(at.step);
    return `(same as ${pathText(steps)}) `;
  }

  #readObject(value: object, mayCopy: boolean): Shape | string | undefined {
    const text = Verbatim.textOf(value);
    if (text !== undefined) return text;
    const ancestorLevel = this.#ancestorLevels.get(value);
    if (ancestorLevel !== undefined) {
      this.#cycles++;
      return `<cycle to ${pathText(this.#steps.slice(0, ancestorLevel))}>`;
    }
    if (this.#frames.length === MAX_LEVELS) throw tooDeep();
    const earlier = this.#written.get(value);
    if (earlier?.level === this.#frames.length && mayCopy) {
      this.#output.repeat(earlier.start, earlier.end);
      return "";
    }
    // A reader may print the parts itself, and one of them may lead back here.
    this.#ancestorLevels.set(value, this.#steps.length);
    const read = this.#read(value, this);
    if (typeof read !== "object") this.#ancestorLevels.delete(value);
    return read;
  }

  #open(value: unknown, shape: Shape, indent: string, suffix: string, sharing: Sharing | undefined): void {
    if (shape.isInstance) this.#instances++;
    const start = this.#output.length;
    this.#frames.push({ value, shape, indent, suffix, start, cyclesBefore: this.#cycles, isEmpty: true, sharing });
  }

  #end({ value, shape, indent, suffix, start, cyclesBefore, isEmpty }: Frame): void {
    this.#output.write(isEmpty ? shape.empty : indent + shape.close);
    this.#frames.pop();
    this.#ancestorLevels.delete(value);
    if (shape.isInstance) this.#instances--;
    // Masks and cycles make an object's text depend on where it stands.
    if (!this.#mask && this.#cycles === cyclesBefore) {
      this.#written.set(value, { level: this.#frames.length, start, end: this.#output.length });
    }
    this.#finish("", suffix);
  }

  /** Only a member has a suffix, and a line and a step of its own. */
  #finish(text: string, suffix: string): void {
    this.#output.write(suffix ? `${text}${suffix}\n` : text);
    if (suffix) this.#steps.pop();
  }

  async #fillIn(draft: string): Promise<Buffer> {
    let text = draft;
    try {
      for (const { marker, part, steps } of this.#awaited) {
        this.#steps = steps;
        const printed = this.#textOf(await part);
        text = text.replace(
          new RegExp(`^( *)(.*)${marker}`, "gm"),
          (_, indent, lead) => indent + lead + indented(printed, indent),
        );
        if (Buffer.byteLength(text) > MAX_BYTES) throw tooLarge();
      }
    } catch (error) {
      throw this.#refusal(error);
    }
    return Buffer.from(text);
  }

  /** Anything but a refusal was thrown by the program's own code, such as a proxy's trap or a serializer. */
  #refusal(error: unknown): Unserializable {
    const reason =
      error instanceof ValueRefusal ? error.message : `threw when it was read (${String(error)}); fix that or mask it`;
    return new Unserializable(this.#shortPath(), reason);
  }

  #shortPath(): string {
    if (this.#steps.length <= 2 * PATH_ENDS_SHOWN) return pathText(this.#steps);
    const tail = pathText(this.#steps.slice(-PATH_ENDS_SHOWN), "…");
    return pathText(this.#steps.slice(0, PATH_ENDS_SHOWN)) + tail;
  }
}

function indented(text: string, indent: string): string {
  return indent === "" ? text : text.replaceAll("\n", `\n${indent}`);
}
