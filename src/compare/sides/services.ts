// The manifest's services, started by the same shell as a command, since a sandbox has a network of its own.

import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { ServiceSpec } from "../../manifest/schema.js";
import { Refusal } from "../../model/failure.js";
import { serviceFailure } from "../../process/services.js";
import { shellWord } from "../../text/shell-words.js";
import { ifPresent } from "../../util/files.js";
import type { Mount } from "./sandbox.js";

const POLL_SECONDS = 0.02;

export interface PlacedService {
  spec: ServiceSpec;
  port: number;
}

export function portVariableOf(id: string): string {
  return `VISE_PORT_${id.toUpperCase().replace(/\W/g, "_")}`;
}

export function portVariables(services: readonly PlacedService[]): Record<string, string> {
  const named = services.map(({ spec, port }) => [portVariableOf(spec.id), `${port}`]);
  return { ...(services[0] && { VISE_PORT: String(services[0].port) }), ...Object.fromEntries(named) };
}

/**
 * Lines of shell that start each service in turn and wait for it. They tell vise how that goes on stderr, with
 * `starting N`, `exited N CODE` and `unfound N`.
 */
export function startingServices(services: readonly PlacedService[], folder: Mount): string[] {
  return services.flatMap(({ spec, port }, at) => {
    mkdirSync(join(folder.from, String(at)), { mode: 0o700 });
    const tmp = join(folder.at, String(at));
    const variables = Object.entries({ TMPDIR: tmp, VISE_TMP: tmp, ...spec.env, VISE_PORT: port });
    const inShell = (run: string): string =>
      ["env", ...variables.map(([name, value]) => `${name}=${value}`), "sh", "-c", run].map(shellWord).join(" ");
    return [
      `echo starting ${at} >&2`,
      `{ ${inShell(spec.run)} >${shellWord(`${tmp}.log`)} 2>&1; echo exited ${at} $? >&2; } >/dev/null &`,
      `until ${inShell(spec.ready)} >/dev/null 2>&1; do [ $? = 127 ] && echo unfound ${at} >&2; sleep ${POLL_SECONDS}; done`,
    ];
  });
}

export function serviceRefusal(services: readonly PlacedService[], at: number, what: string, folder: Mount): Refusal {
  const output = ifPresent(() => readFileSync(join(folder.from, `${at}.log`), "utf8")) ?? "";
  return new Refusal("@service", serviceFailure(services[at]?.spec.id ?? "", what, output));
}
