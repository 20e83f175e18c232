import type { Buffer } from "node:buffer";
import { CURRENT_RULES, type RulesVersion } from "../model/rules.js";
import type { Mask } from "../scrub/rules.js";
import { foldedLiteral, isObject } from "./literals.js";
import { isMasked, type PathStep, pathText } from "./path.js";
import { MAX_LEVELS, tooDeep, Unserializable, ValueRefusal } from "./refusal.js";
import { type Member, type Shape, Shapes } from "./shape.js";
import { Utf8Buffer } from "./utf8-buffer.js";

export interface SerializeOptions {
  /** Key order does not count, in objects and Maps. */
  sortKeys?: boolean;
  /** Where this says true, the value is written as `<masked>` and not looked into. */
  mask?: Mask;
  rules?: RulesVersion;
}

/** An object whose entries are being written. */
interface Frame {
  value: object;
  shape: Shape;
  indent: string;
  suffix: string;
  start: number;
  cyclesBefore: number;
  isEmpty: boolean;
}

const PATH_ENDS_SHOWN = 10;

/** Writes one value depth first, on a stack of its own so that depth cannot overflow the caller's. */
export class ValueWriter {
  readonly #output = new Utf8Buffer();
  readonly #frames: Frame[] = [];
  readonly #steps: PathStep[] = [];
  readonly #ancestorLevels = new Map<object, number>();
  /** Copying an object's earlier text lets a value that doubles at each level reach the size limit at once. */
  readonly #written = new Map<object, { level: number; start: number; end: number }>();
  readonly #shapes: Shapes;
  readonly #mask: Mask | undefined;
  #cycles = 0;

  constructor({ sortKeys = false, mask, rules = CURRENT_RULES }: SerializeOptions) {
    this.#shapes = new Shapes(sortKeys, rules);
    this.#mask = mask;
  }

  run(prefix: string, value: unknown): Buffer {
    try {
      this.#begin(value, prefix, "", "");
      for (let frame = this.#frames.at(-1); frame; frame = this.#frames.at(-1)) this.#advance(frame);
      return this.#output.bytes();
    } catch (error) {
      throw error instanceof ValueRefusal ? new Unserializable(this.#shortPath(), error.message) : error;
    }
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
    else this.#member(next.value, indent);
  }

  #member({ step, label, read, suffix = "," }: Member, indent: string): void {
    this.#steps.push(step);
    if (this.#mask && isMasked(this.#steps, this.#mask)) this.#finish(`${indent}${label}<masked>`, suffix);
    else this.#begin(read(), indent + label, indent, suffix);
  }

  #begin(value: unknown, lead: string, indent: string, suffix: string): void {
    if (!isObject(value)) this.#finish(lead + foldedLiteral(value, indent), suffix);
    else if (this.#ancestorLevels.has(value)) this.#finish(lead + this.#cycleTo(value), suffix);
    else this.#open(value, lead, indent, suffix);
  }

  #cycleTo(ancestor: object): string {
    this.#cycles++;
    return `<cycle to ${pathText(this.#steps.slice(0, this.#ancestorLevels.get(ancestor)))}>`;
  }

  #open(value: object, lead: string, indent: string, suffix: string): void {
    const level = this.#frames.length;
    if (level === MAX_LEVELS) throw tooDeep();
    this.#output.write(lead);
    const earlier = this.#written.get(value);
    if (earlier?.level === level) {
      this.#output.repeat(earlier.start, earlier.end);
      this.#finish("", suffix);
      return;
    }
    const shape = this.#shapes.of(value);
    const start = this.#output.length;
    this.#ancestorLevels.set(value, level);
    this.#frames.push({ value, shape, indent, suffix, start, cyclesBefore: this.#cycles, isEmpty: true });
  }

  #end({ value, shape, indent, suffix, start, cyclesBefore, isEmpty }: Frame): void {
    this.#output.write(isEmpty ? shape.empty : indent + shape.close);
    this.#frames.pop();
    this.#ancestorLevels.delete(value);
    // Masks and cycles make an object's text depend on where it stands.
    if (!this.#mask && this.#cycles === cyclesBefore) {
      this.#written.set(value, { level: this.#frames.length, start, end: this.#output.length });
    }
    this.#finish("", suffix);
  }

  #finish(text: string, suffix: string): void {
    this.#output.write(`${text}${suffix}\n`);
    this.#steps.pop();
  }

  #shortPath(): string {
    if (this.#steps.length <= 2 * PATH_ENDS_SHOWN) return pathText(this.#steps);
    const tail = pathText(this.#steps.slice(-PATH_ENDS_SHOWN), "…");
    return pathText(this.#steps.slice(0, PATH_ENDS_SHOWN)) + tail;
  }
}
