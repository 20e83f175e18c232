import { outdatedSettings, SETTINGS } from "../../agents/claude-settings.js";
import { git } from "../../git/git.js";
import { refusalOf } from "../../reply/errors.js";
import type { Check } from "./check.js";

// `rev-parse --end-of-options` is the newest thing that vise asks of git.
const OLDEST_GIT = "2.30";

export const oldGit: Check = async ({ project }) => {
  const version = /\d+(\.\d+)+/.exec(await git(project.root, "version"))?.[0];
  if (!version || version.localeCompare(OLDEST_GIT, "en", { numeric: true }) >= 0) return [];
  const detail = `git ${version} is too old: coverage, fuzz and the loop use options that it may lack`;
  return [{ check: "git-version", detail, remedy: `install git ${OLDEST_GIT} or later` }];
};

export const outdatedHooks: Check = ({ project }) => {
  const check = "agent-hooks";
  try {
    const remedy = "run `vise init --hooks claude-code`, which repairs it";
    return outdatedSettings(project.root).map((fault) => ({ check, detail: `${SETTINGS} ${fault}`, remedy }));
  } catch (error) {
    const { cause, remedy } = refusalOf(error).failure;
    return [{ check, detail: cause, remedy }];
  }
};
