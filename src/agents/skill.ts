import { AGENT_RULES } from "./rules.js";

export const CORE_SKILL = `---
name: vise
description: Check that a change leaves a program's behavior as it was, or have another agent work until the checks pass. Use it in any repository with a vise.toml, or to check a refactor of JavaScript, TypeScript or Python.
---

# vise

Every command takes \`--json\`, and then prints one object with \`exit\` and \`next: {action, detail}\`. Do what \`next\` says.

${AGENT_RULES}
## Without a baseline

In a JavaScript, TypeScript or Python project, \`vise fuzz\` needs no set-up: it compares the working tree with an earlier commit,
which \`--since REF\` names. A baseline is the operator's to make, with \`vise init\`, \`vise capture\` and \`vise record\`.

## The loop

\`vise loop run\` gives an outcome to a second agent in a worktree of its own, and commits only what the checks accept.
It costs money: use it when the operator asks, and never from inside a loop.

\`\`\`sh
vise loop run "parse() accepts ISO weeks" --verify "npm test" \\
  --contract test/weeks.test.js --scope "src/**" --max-cost 5 --json
\`\`\`

1. State what must be true at the end, not the steps. A long outcome goes in a file: \`vise loop run SPEC.md\`.
2. Give a check that fails now and passes when the outcome is true. Freeze its files with \`--contract\`.
3. Commit first: the worktree is cut from HEAD, and only contracts are copied from the working tree.
4. For work that should preserve behavior, add \`--fuzz 10\`.

| Exit | Means | What you do |
|---|---|---|
| 0 | \`state\` is \`passed\` | Review the commit on \`branch\`, and report it. |
| 1 | \`failed\`: a cap was reached, or it stalled | Report \`reason\` and the last \`errors\` in \`timeline\`. The work is in \`worktree\`. |
| 1 | \`void\`: a guard said no, or the checks could not decide | Report \`reason\`. Do not use the work. |
| 2 | It could not start | Correct what \`next\` names. |

A run that was killed resumes when the same command is run again. \`vise loop status\` lists runs and their cost, and
\`vise loop prune\` removes finished worktrees.
`;
