import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { JavaScriptPlan, Site, SiteTable } from "../protocol.js";

/** It is filled in before anything else runs. */
export const plan = {} as JavaScriptPlan;

export type FileSite = Site & { file: string };

const sites = new Map<string, FileSite>();
// Taken before a test can mock them.
const [read, { parse }] = [readFileSync, JSON];

export function siteAt(id: string): FileSite {
  if (!sites.has(id)) {
    const key = id.slice(0, id.indexOf(":"));
    const table: SiteTable = parse(read(join(plan.sites, key), "utf8"));
    for (const [index, site] of table.sites.entries()) sites.set(`${key}:${index}`, { ...site, file: table.file });
  }
  return sites.get(id) as FileSite;
}
