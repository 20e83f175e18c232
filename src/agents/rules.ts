const OPENING = "vise has frozen what this program does.";

const OWN_TESTS = `Run the project's own tests too, before each commit and before you report. \`vise gate\` does not run them, so it can be
green while they fail.
`;

export const AGENT_RULES = `## The behavior gate

${OPENING} Your changes must not alter it.

1. Run \`vise status\`, then \`vise gate\`, before you edit. If it exits with neither 0 nor 6, stop and report.
2. Make one small change.
3. Run \`vise gate\` and act on its exit code. Commit when it is green, and repeat.

${OWN_TESTS}
| Exit | Next action | What you do |
|---|---|---|
| 0 | \`proceed\` | Go on. |
| 1 | \`revert\` | Behavior changed. Read \`vise verify\` (\`--full\` for whole diffs), then undo or fix your change. |
| 2 | \`fix_probe\` | Repair what the message names: a hang, a stray file, an edited input, the build. |
| 2 | \`fix_invocation\` | Correct your command line. |
| 2 | \`human\` | Stop and report the message. |
| 3 | \`quarantine_ack\` | A probe is flaky. Stop and report it. Never rerun to get a green. |
| 4 | \`record_first\` | There is no baseline. Stop and ask for one. |
| 5 | \`revert\` | A metric got worse. Undo or rework your change. |
| 6 | \`build\` | A pin states behavior that is not built yet. Read \`vise verify\` and build it. Never edit its spec. |

**Never** edit or delete \`vise.toml\`, \`vise.lock\`, \`.vise/blobs/\`, \`.vise/journal.jsonl\` or a probe's input files.
Never run \`vise record\`, \`vise review\` or \`vise merge\`: they write the baseline. If a git merge conflicts in
\`vise.lock\`, stop and ask the operator for \`vise merge\`. If the task needs behavior to change, stop and say so.
Never make the code detect vise. Never skip, rename or delete a \`probe()\` or a baseline matcher in a test.

\`vise show ID\` prints what a probe froze. To suggest a probe, run \`vise add ID --propose -- COMMAND\`, which drafts it in
\`.vise/proposals.toml\`. In JavaScript or TypeScript, \`vise capture --propose\` drafts calls from the tests and docs.

If your work should preserve behavior, run \`vise fuzz\` before you report. It compares the old code with yours on inputs
that no probe has, and names the line behind each difference. Fix that line. If the task asks for the difference, report
its id. For each place that it lists as not compared, write a test that reaches it. Run it again until nothing else is
left. Never pass \`--save\` or \`--accept\`, and never write a \`Vise-Accept\` trailer.

Before you report, run \`vise coverage\`: a green gate says nothing of a line that no probe runs. Draft a proposal for each
range that it lists as not executed. Then report:

- the last verdict line and the \`lock:\` line, as printed;
- the result of the project's own tests;
- the \`FUZZ\` line, and each place that no test can reach;
- the \`COVERAGE\` line, the changed lines that were not executed or not measured, and your proposals for them;
- whatever looked wrong, frozen behavior included. Report it; do not fix it unasked.
`;

/** What an AGENTS.md lacks, and the text to add to it. Rules in an operator's own words need only name the gate. */
export function missingRules(text: string): { lack: string; rules: string } | undefined {
  if (!text.includes("vise gate")) return { lack: "does not mention `vise gate`", rules: AGENT_RULES };
  // The rules that vise first wrote speak of a test only in this phrase.
  const namesTests = /\b(py|vi)?tests?\b/i.test(text.replace(/matcher\s+in\s+a\s+test/g, ""));
  if (namesTests || !text.includes(OPENING)) return undefined;
  return { lack: "does not tell an agent to run the project's own tests", rules: OWN_TESTS };
}
