import type { Report } from "./model.js";

export async function writeReport(_path: string, _report: Report): Promise<void> {
  throw new Error("reports are not built");
}
