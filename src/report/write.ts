import { writeWithFolders } from "../util/files.js";
import { changesHtml } from "./changes/html.js";
import { changesMarkdown } from "./changes/markdown.js";
import type { Report } from "./changes/model.js";

export function isPage(path: string): boolean {
  return /\.html?$/i.test(path);
}

export function writeReport(path: string, report: Report): void {
  writeWithFolders(path, isPage(path) ? changesHtml(report) : changesMarkdown(report));
}
