import { mkdir, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { htmlOf } from "./html.js";
import { markdownOf } from "./markdown.js";
import type { Report } from "./model.js";

export async function writeReport(path: string, report: Report): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, /\.html?$/i.test(path) ? htmlOf(report) : markdownOf(report));
}
