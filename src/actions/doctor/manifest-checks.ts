import { existsSync } from "node:fs";
import { likelyDrivers } from "../../manifest/drivers.js";
import { Inputs } from "../../manifest/inputs.js";
import { artifactsOf } from "../../manifest/manifest.js";
import { isAmong } from "../../model/paths.js";
import { listOf } from "../../text/phrases.js";
import { shellWords } from "../../text/shell-words.js";
import type { Check } from "./check.js";

const ON_EVERY_MACHINE = ["/bin", "/sbin", "/usr/bin", "/usr/sbin", "/usr/share", "/dev", "/etc", "/proc", "/sys"];
const PERSONAL = /^(~|\$HOME|\$\{HOME\}|\/home|\/Users|\/root|\/opt|\/tmp|\/var\/folders|\/nix\/store)\//;

export const noFingerprint: Check = ({ manifest }) => {
  if (!manifest || manifest.env.fingerprint.length > 0) return [];
  const detail = "no fingerprint is declared, so another toolchain would look like a change of behavior";
  return [
    { check: "env-fingerprint", detail, remedy: 'add [env] fingerprint = ["node --version"], for your own tools' },
  ];
};

export const localPaths: Check = ({ manifest }) => {
  if (!manifest) return [];
  const commands = [
    ...manifest.probe,
    ...manifest.service.map((service) => ({ ...service, run: `${service.run}\n${service.ready}` })),
    ...manifest.metric.map((metric) => ({ ...metric, run: `${metric.run}\n${metric.version_cmd}` })),
    ...(manifest.setup ? [{ id: "[setup]", ...manifest.setup }] : []),
    { id: "[env] fingerprint", run: manifest.env.fingerprint.join("\n"), env: {} },
  ];
  return commands.flatMap(({ id, run, env }) => {
    const words = [...shellWords(run), ...Object.values(env)].flatMap((word) => word.split(/=|:(?!\/\/)/));
    const local = [...new Set(words.filter(isLocalPath))];
    if (local.length === 0) return [];
    const remedy = "use a path inside the project, $VISE_TMP, or a program on PATH";
    return [{ check: "portable-paths", detail: `${id} names a path of this machine: ${listOf(local)}`, remedy }];
  });
};

/** A pattern such as /foo/ looks like a path too, so any other must exist to count. */
function isLocalPath(word: string): boolean {
  return PERSONAL.test(word) || (/^\/[^/]+\/[^/]/.test(word) && !isAmong(word, ON_EVERY_MACHINE) && existsSync(word));
}

export const undeclaredDrivers: Check = ({ project: { root }, manifest }) => {
  const inputs = new Inputs(root, new Set());
  return (manifest?.probe ?? []).flatMap(({ id, run, deps }) => {
    const declared = new Set(deps.flatMap((pattern) => inputs.matching(pattern)));
    const scripts = likelyDrivers(root, run).filter((path) => !declared.has(path));
    if (scripts.length === 0) return [];
    const detail = `${id} runs ${listOf(scripts)}, which is not in its deps, so an edit there could fake a green`;
    return [{ check: "declared-inputs", detail, remedy: "add it to deps, unless it is the code under test" }];
  });
};

export const trackedArtifacts: Check = ({ manifest, tracked }) => {
  const paths = [...artifactsOf(manifest?.probe ?? [])].filter((path) => tracked.has(path));
  if (paths.length === 0) return [];
  const detail = `git tracks the artifact ${listOf(paths)}, and vise refuses to delete a tracked file`;
  return [{ check: "tracked-artifacts", detail, remedy: "untrack it with `git rm --cached`, and ignore it" }];
};
