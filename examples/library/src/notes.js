import { writeFileSync } from "node:fs";
import { join } from "node:path";

const HEADINGS = { feat: "Features", fix: "Fixes" };

function bullet({ scope, summary, breaking }) {
  return `- ${breaking ? "**Breaking:** " : ""}${scope ? `${scope}: ` : ""}${summary}\n`;
}

export function renderNotes(commits) {
  return Object.entries(HEADINGS)
    .map(([type, heading]) => [heading, commits.filter((commit) => commit.type === type).map(bullet)])
    .filter(([, bullets]) => bullets.length > 0)
    .map(([heading, bullets]) => `## ${heading}\n\n${bullets.join("")}`)
    .join("\n");
}

export const renderTitle = (version) => `# ${version} (${new Date().toISOString().slice(0, 10)})`;

export function writeRelease(folder, version, commits) {
  writeFileSync(join(folder, "VERSION"), `${version}\n`);
  writeFileSync(join(folder, "NOTES.md"), renderNotes(commits));
}
