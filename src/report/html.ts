import { CLIENT } from "./client.js";
import { dataOf } from "./data.js";
import type { Report } from "./model.js";
import { pageOf } from "./page/shell.js";
import { DIFF_STYLES } from "./styles.js";

export function htmlOf(report: Report): string {
  return pageOf({ banner: report, styles: DIFF_STYLES, script: CLIENT, data: dataOf(report) });
}
