import type { Platform } from "../model/baseline.js";

const GO_NAMES: Readonly<Record<string, string>> = { x64: "amd64", ia32: "386", ppc64: "ppc64le" };

export const NODE_MAJOR = Number.parseInt(process.versions.node, 10);

/** In Go's names, which the lockfile uses. */
export const PLATFORM: Platform = { os: process.platform, arch: GO_NAMES[process.arch] ?? process.arch };
