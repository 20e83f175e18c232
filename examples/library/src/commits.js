const SUBJECT = /^(?<type>[a-z]+)(?:\((?<scope>[^)]+)\))?(?<bang>!)?: (?<summary>.+)$/;

export function parseCommit(subject) {
  const match = SUBJECT.exec(subject);
  if (!match) throw new SyntaxError(`Not a conventional commit: ${subject}`);
  const { type, scope, bang, summary } = match.groups;
  return { type, scope, summary, breaking: bang === "!" };
}

export const parseLog = (log) => log.split("\n").filter(Boolean).map(parseCommit);

export function nextVersion(version, commits) {
  const [major, minor, patch] = version.split(".").map(Number);
  if (commits.some((commit) => commit.breaking)) return `${major + 1}.0.0`;
  if (commits.some((commit) => commit.type === "feat")) return `${major}.${minor + 1}.0`;
  return `${major}.${minor}.${patch + 1}`;
}
