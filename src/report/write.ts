import { writeWithFolders } from "../util/files.js";
import { htmlOf } from "./changes/html.js";
import { markdownOf } from "./changes/markdown.js";
import type { Report } from "./changes/model.js";

export function isPage(path: string): boolean {
  return /\.html?$/i.test(path);
}

export function writeReport(path: string, report: Report): void {
  writeWithFolders(path, isPage(path) ? htmlOf(report) : markdownOf(report));
}
