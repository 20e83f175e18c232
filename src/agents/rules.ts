export const AGENT_RULES = `## The behavior gate

vise has frozen what this program does. Your changes must not alter it.

1. Run \`vise status\`, then \`vise gate\`, before you edit. If it exits with neither 0 nor 6, stop and report.
2. Make one small change.
3. Run \`vise gate\` and act on its exit code. Commit when it is green, and repeat.

| Exit | Next action | What you do |
|---|---|---|
| 0 | \`proceed\` | Go on. |
| 1 | \`revert\` | Behavior changed. Read \`vise verify\`, then undo or fix your change. |
| 2 | \`fix_probe\` | Repair what the message names: a hang, a stray file, an edited input, the build. |
| 2 | \`fix_invocation\` | Correct your command line. |
| 2 | \`human\` | Stop and report the message. |
| 3 | \`quarantine_ack\` | A probe is flaky. Stop and report it. Never rerun to get a green. |
| 4 | \`record_first\` | There is no baseline. Stop and ask for one. |
| 5 | \`revert\` | A metric got worse. Undo or rework your change. |
| 6 | \`build\` | A pin states behavior that is not built yet. Read \`vise verify\` and build it. Never edit its spec. |

**Never** edit or delete \`vise.toml\`, \`vise.lock\`, \`.vise/blobs/\`, \`.vise/journal.jsonl\` or a probe's input files.
Never run \`vise record\`, and never make the code detect vise. Never skip, rename or delete a \`probe()\` or a baseline matcher in a test.
If the task needs behavior to change, stop and say so.
To suggest a probe, run \`vise add ID --propose -- COMMAND\`, which drafts it in \`.vise/proposals.toml\`.

Before you report, run \`vise coverage\`: a green gate says nothing of a line that no probe runs. Draft a proposal for each
range that it lists as not executed. Then report:

- the last verdict line and the \`lock:\` line, as printed;
- the \`COVERAGE\` line, the changed lines that were not executed or not measured, and your proposals for them;
- whatever looked wrong, frozen behavior included. Report it; do not fix it unasked.
`;
