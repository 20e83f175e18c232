// Runs the transcripts of a Markdown page, top to bottom, in one real repository.
//
//   ```toml file=vise.toml    writes that file.
//   ```console                runs each `$ command` and compares the lines below it with its stdout and stderr.
//
// A command must exit 0, unless it ends in a comment such as `# exit 1`. A shortened hash such as `4f1c…` stands for
// whichever hash first appears in its place, in later output and in later commands too. `since 4f1c2ab` is any commit.
import { expect } from "vitest";
import type { Project } from "../support/index.js";

type Step = { file: string; content: string } | { command: string; exit: number; output: string };

const FENCED_BLOCK = /^```([^\n]+)\n(.*?)^```$/gms;
const SHORT_HASH = /[0-9a-f]{4,}…/g;
const SINCE = /since [0-9a-f]{7}\b/g;
const FULL_HASH = /\b[0-9a-f]{40,64}\b/g;

function parseTranscript(markdown: string): Step[] {
  return [...markdown.matchAll(FENCED_BLOCK)].flatMap(([, info, body]): Step[] => {
    const file = / file=(\S+)/.exec(info)?.[1];
    if (file) return [{ file, content: body }];
    if (info !== "console") return [];
    if (!body.startsWith("$ ")) throw new Error(`A console block must start with a command:\n${body}`);
    return body.split(/^\$ /m).slice(1).map(parseCommand);
  });
}

function parseCommand(text: string): Step {
  const [line, ...output] = text.split("\n");
  return { command: line, exit: Number(/# exit (\d+)$/.exec(line)?.[1] ?? 0), output: output.join("\n") };
}

/** Which real hash each of the page's short hashes stands for. Two short hashes never share one. */
class Hashes {
  readonly #shortByFull = new Map<string, string>();

  expand(command: string): string {
    return command.replace(SHORT_HASH, (short) => {
      const full = this.#fullOf(short);
      if (!full) throw new Error(`No earlier output shows the hash ${short}`);
      return full;
    });
  }

  /** Rewrites real output as the page would show it, pairing up the hashes that are new to both. */
  shorten(actual: string, shown: string): string {
    const shorts = shown.match(SHORT_HASH) ?? [];
    return actual.replace(FULL_HASH, (full) => {
      if (shown.includes(full)) return full;
      const short = shorts.shift();
      if (short && !this.#shortByFull.has(full) && !this.#fullOf(short)) this.#shortByFull.set(full, short);
      return this.#shortByFull.get(full) ?? full;
    });
  }

  #fullOf(short: string): string | undefined {
    return [...this.#shortByFull].find(([, known]) => known === short)?.[0];
  }
}

export async function runTranscript(markdown: string, repo: Project): Promise<void> {
  const steps = parseTranscript(markdown);
  if (!steps.some((step) => "command" in step)) throw new Error("The page has no command to run");

  const hashes = new Hashes();
  for (const step of steps) {
    if ("file" in step) {
      repo.write({ [step.file]: step.content });
      continue;
    }
    const { exit, stdout } = await repo.shell(`exec 2>&1\n${hashes.expand(step.command)}`);
    const [printed, shown] = [hashes.shorten(stdout, step.output), step.output].map((text) =>
      text.replace(SINCE, "since REF"),
    );
    expect(printed, `output of: ${step.command}`).toBe(shown);
    expect(exit, `exit of: ${step.command}`).toBe(step.exit);
  }
}
