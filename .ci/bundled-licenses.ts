import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "rolldown";

/** Ships the license of every package whose code is in the bundle. */
export const bundledLicenses: Plugin = {
  name: "bundled-licenses",
  generateBundle(_options, bundle) {
    const modules = Object.values(bundle).flatMap((file) => (file.type === "chunk" ? file.moduleIds : []));
    const folders = modules.flatMap((id) => /^\/.*\/node_modules\/(@[^/]+\/)?[^/]+/.exec(id)?.[0] ?? []);
    const notices = new Set([...new Set(folders)].map(noticeOf));
    this.emitFile({ type: "asset", fileName: "THIRD-PARTY-LICENSES.md", source: [...notices].sort().join("\n") });
  },
};

function noticeOf(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const files = readdirSync(folder).filter((file) => /^(licen[sc]e|notice)/i.test(file));
  const texts = files.map((file) => readFileSync(join(folder, file), "utf8").trim());
  return `## ${name} ${version} (${license})\n\n${texts.join("\n\n")}\n`;
}
