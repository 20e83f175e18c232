// What a project's packages say about how its code is loaded.

import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { isAmong } from "../../../../../model/paths.js";
import { messageOf } from "../../../../../util/files.js";
import { readPackage } from "../../../../../util/package-json.js";

/** Test runners are not among them: they load the code for its tests, and not for its users. */
const BUNDLER =
  /^(vite|webpack|rollup|rolldown|esbuild|parcel|next|nuxt|astro|gatsby|expo|metro|react-native|react-scripts|tsup|tsdown|unbuild|microbundle|bunchee|pkgroll|browserify|wrangler|tsx|babel-(core|cli|register)|@babel\/(core|cli|node|register)|@swc\/(core|cli)|@(rspack|rsbuild|rslib)\/core|@vercel\/ncc|@angular\/cli|@vue\/cli-service|@sveltejs\/kit|@remix-run\/dev)$/;

/** The folders from a file's own up to the top of the checkout. */
export function foldersAbove(path: string, top: string): string[] {
  const folder = dirname(path);
  return folder !== path && isAmong(folder, [top]) ? [folder, ...foldersAbove(folder, top)] : [];
}

/** The direct dependencies of the packages around a file, with their ranges. The nearest package has the last word. */
export function dependenciesAt(path: string, top: string): Record<string, unknown> {
  const manifests = foldersAbove(path, top).map((folder) => Object(readPackage(folder)));
  return Object.assign({}, ...manifests.reverse().flatMap((each) => [each.dependencies, each.devDependencies]));
}

export function hasBundler(path: string, top: string): boolean {
  return Object.keys(dependenciesAt(path, top)).some((name) => BUNDLER.test(name));
}

/** Whether the error is for want of a package that the project lists, which is no fault of its code. */
export function lacksInstall(error: unknown, top: string): boolean {
  const message = messageOf(error);
  const [, name] = /^Cannot find (?:package|module) '((?:@[^/']+\/)?[^./'][^/']*)/.exec(message) ?? [];
  const [, importer] = /(?:imported from |Require stack:\n- )(.*)/.exec(message) ?? [];
  if (name === undefined || importer === undefined || !(name in dependenciesAt(importer, top))) return false;
  return !foldersAbove(importer, top).some((folder) => existsSync(join(folder, "node_modules", name)));
}

export function isOwnFile(path: string, top: string): boolean {
  return isAmong(path, [top]) && !path.slice(top.length).includes("/node_modules/");
}
