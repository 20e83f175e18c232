// Whatever vise writes for committing is refused if it holds a secret, and whatever it reports is masked.

import type { BytesOf } from "../diff/edits.js";
import { tryGitNow } from "../git/git.js";
import { type Failure, Refusal, repairable } from "../model/failure.js";
import { LOCKFILE, STATE } from "../model/paths.js";
import { formsOf } from "../text/masks.js";
import { append } from "../util/lists.js";
import { possibleSecrets, type Secret } from "./sources.js";
import { SHORTEST_SECRET } from "./values.js";

interface Occurrence {
  start: number;
  end: number;
  secret: Secret;
}

/** The forms of all secrets by how they start, so that one pass over a text finds any of them. */
interface Index {
  starts: RegExp;
  forms: Map<string, { form: string; secret: Secret }[]>;
}

/** So much of a value still gives it away where a message or a title has cut it short. */
const SHORTEST_CUT = 12;
const ELLIPSES = ["…", Buffer.from("…").toString("latin1")];
/** A line break within base64, or within the rows of hex in which a value's bytes are frozen. */
const WRAP = /\n(?<=[\w+/]{32}(,?\r?)\n) */g;
/** Fields that hold vise's own words, which a password may happen to equal. */
const OWN_WORDS = /^(cmd|kind|class|verdict|action|tone|channel|hash|form|lock)$/;
const IF_NO_SECRET = "if it is no secret, put it in a file that git tracks, such as .env.example";

/** The secrets that the programs of a project can read. Nothing is read before the first question. */
export class Secrets {
  #index: Index | undefined;
  readonly #tracked = new Map<string, boolean>();

  constructor(readonly root: string) {}

  /** Why this may not be committed, if it may not. `subject` names it in the message. */
  failureOf(subject: string, content: string | Buffer): Failure | undefined {
    const [first] = this.#occurrences(typeof content === "string" ? content : content.toString("latin1"));
    if (!first) return undefined;
    const { name, file } = first.secret;
    const source = file === undefined ? `the variable ${name}` : `${name} in ${file}`;
    return repairable(
      this.masked(`${subject} holds the value of ${source}, which must not be committed`),
      `use a made-up value (a probe's \`env\` can set one), or leave it out or scrub it; ${IF_NO_SECRET}`,
    );
  }

  /** Call it before writing `text` to a file that is committed. */
  refuseIn(file: string, text: string): void {
    const failure = this.failureOf(`the new text of ${file}`, text);
    if (failure) throw new Refusal("@secret", failure);
  }

  /** With `<NAME>` for each secret, in a string or throughout plain data. What holds none is returned itself. */
  masked<Data>(data: Data): Data {
    return this.#masked(data) as Data;
  }

  /** Bytes are masked before they are compared, since a diff would cut a secret into words. */
  masking(bytesOf: BytesOf): BytesOf {
    return (hash) => {
      const bytes = bytesOf(hash);
      const text = bytes?.toString("latin1") ?? "";
      const masked = this.#maskedText(text);
      return masked === text ? bytes : Buffer.from(masked, "latin1");
    };
  }

  #masked(data: unknown): unknown {
    if (typeof data === "string") return this.#maskedText(data);
    if (Array.isArray(data)) return mapped(data, (item) => this.#masked(item));
    const isMap = data instanceof Map;
    if (!isMap && (!data || Object.getPrototypeOf(data) !== Object.prototype)) return data;
    const entries: [unknown, unknown][] = isMap ? [...data] : Object.entries(data);
    const masked = mapped(entries, (entry) => {
      if (isMap) return this.masked(entry);
      const value =
        typeof entry[1] === "string" && OWN_WORDS.test(String(entry[0])) ? entry[1] : this.#masked(entry[1]);
      return value === entry[1] ? entry : ([entry[0], value] as [unknown, unknown]);
    });
    return masked === entries ? data : isMap ? new Map(masked) : Object.fromEntries(masked);
  }

  #maskedText(text: string): string {
    let [masked, done] = ["", 0];
    for (const { start, end, secret } of this.#occurrences(text)) {
      if (start >= done) masked += `${text.slice(done, start)}<${secret.name}>`;
      done = Math.max(done, end);
    }
    return masked + text.slice(done);
  }

  /** In the order of their starts. They may overlap. */
  *#occurrences(wrapped: string): Generator<Occurrence> {
    if (wrapped.length < SHORTEST_SECRET) return;
    this.#index ??= indexOf(possibleSecrets(this.root));
    const { starts, forms } = this.#index;
    if (forms.size === 0) return;
    const { text, placeOf } = unwrapped(wrapped);
    for (const { index: start } of text.matchAll(starts)) {
      for (const { form, secret } of forms.get(text.slice(start, start + SHORTEST_SECRET)) ?? []) {
        let length = SHORTEST_SECRET;
        while (length < form.length && text[start + length] === form[length]) length++;
        const isCut = length >= SHORTEST_CUT && ELLIPSES.some((mark) => text.startsWith(mark, start + length));
        if ((length < form.length && !isCut) || this.#isTracked(secret)) continue;
        yield { start: placeOf(start), end: placeOf(start + length - 1) + 1, secret };
      }
    }
  }

  /** A value that the repository shows anyway is no secret. A baseline that has leaked it does not count. */
  #isTracked({ value }: Secret): boolean {
    const baselines = [`${STATE}/**`, LOCKFILE].map((path) => `:(top,exclude,glob)**/${path}`);
    // On stdin, the value is in no list of processes.
    const search = ["grep", "--quiet", "--fixed-strings", "-f", "-", "--", ":/", ...baselines];
    const isTracked = this.#tracked.get(value) ?? tryGitNow({ cwd: this.root, input: value }, ...search).exit === 0;
    this.#tracked.set(value, isTracked);
    return isTracked;
  }
}

function indexOf(secrets: readonly Secret[]): Index {
  const forms: Index["forms"] = new Map();
  const seen = new Set<string>();
  for (const secret of secrets) {
    // Bytes are searched as Latin-1, which keeps each of them.
    for (const form of formsOf(secret.value).flatMap((text) => [text, Buffer.from(text).toString("latin1")])) {
      if (!seen.has(form)) append(forms, form.slice(0, SHORTEST_SECRET), { form, secret });
      seen.add(form);
    }
  }
  const literals = [...forms.keys()].map((start) => start.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return { forms, starts: new RegExp(`(?=${literals.join("|")})`, "g") };
}

/** The text with its wrapped lines joined, and the way back from a place in it. */
function unwrapped(wrapped: string): { text: string; placeOf(at: number): number } {
  const joints: { at: number; removed: number }[] = [];
  let [text, done] = ["", 0];
  for (const { 0: gap, 1: before = "", index } of wrapped.matchAll(WRAP)) {
    text += wrapped.slice(done, index - before.length);
    done = index + gap.length;
    joints.push({ at: text.length, removed: done - text.length });
  }
  return {
    text: text + wrapped.slice(done),
    placeOf: (at) => at + (joints.findLast((joint) => joint.at <= at)?.removed ?? 0),
  };
}

/** The very list, if no item changes. */
function mapped<Item>(items: Item[], change: (item: Item) => Item): Item[] {
  const changed = items.map(change);
  return changed.some((item, at) => item !== items[at]) ? changed : items;
}
