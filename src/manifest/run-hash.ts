import { type Json, orderedJson, sortedMap, withoutEmpty } from "../text/json.js";
import { sorted } from "../text/order.js";
import { hashOf } from "../util/hash.js";
import type {
  BlockOptions,
  CallsSpec,
  CommandSpec,
  ManifestData,
  MetricSpec,
  ProbeSpec,
  ServiceSpec,
} from "./schema.js";

// These hashes are stored in lockfiles. A new key goes last, and is left out when it is not used.

export function probeHash(probe: ProbeSpec, service?: ServiceSpec): string {
  return definitionHash({
    id: probe.id,
    run: probe.run,
    timeout: probe.timeout,
    deps: sorted(probe.deps),
    files: sorted(probe.files),
    env: sortedMap(Object.entries(probe.env)),
    each: probe.each,
    each_line: probe.each_line,
    stdin: probe.stdin,
    serial: probe.serial,
    scrub: probe.scrub.map(ruleJson),
    sort: probe.sort,
    service: service && withoutEmpty({ id: service.id, ready: service.ready, command: setupHash(service) }),
    expect:
      probe.expect &&
      withoutEmpty({
        exit: probe.expect.exit,
        stdout: probe.expect.stdout,
        stderr: probe.expect.stderr,
        files: sortedMap(Object.entries(probe.expect.files)),
      }),
  });
}

/** `uses` stands for the imports and helpers that the call needs. Its own text is in its id. */
export function callHash({ id, calls, timeout, deps, env, scrub, sortKeys, sandbox }: CallsSpec, uses: string): string {
  return definitionHash({
    id,
    calls,
    timeout,
    deps: sorted(deps),
    env: sortedMap(Object.entries(env)),
    scrub: scrub.map(ruleJson),
    sortKeys,
    sandbox,
    uses,
  });
}

export function metricHash({ id, run, direction, enforce, version_cmd, timeout, env }: MetricSpec): string {
  return definitionHash({ id, run, direction, enforce, version_cmd, timeout, env: sortedMap(Object.entries(env)) });
}

export function setupHash({ run, timeout, env }: CommandSpec): string {
  return definitionHash({ run, timeout, env: sortedMap(Object.entries(env)) });
}

export function vitestHash({ root, config, env }: NonNullable<ManifestData["vitest"]>): string {
  return definitionHash({ root, config, env: sortedMap(Object.entries(env)) });
}

/** For probe() blocks and matchers. Their code has a hash of its own, which older entries lack. */
export function optionsHash({ deps = [], timeout, sortKeys, scrub = [], clock }: Partial<BlockOptions>): string {
  return definitionHash({
    timeout,
    deps: sorted(deps),
    sortKeys,
    scrub: scrub.map(ruleJson),
    clock: clock === "running" && clock,
  });
}

/** Rules apply in order, so their list is the one that is not sorted. */
function ruleJson(rule: ProbeSpec["scrub"][number]): Json {
  return typeof rule === "string" ? rule : sortedMap(Object.entries(rule));
}

function definitionHash(fields: Record<string, Json | undefined>): string {
  // The format escapes these five, as Go's JSON encoder does, and stored hashes depend on that.
  const json = orderedJson(withoutEmpty(fields)).replace(
    /[<>&\u2028\u2029]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  return hashOf(json);
}
