import { envelope } from "../../src/reply/envelope.js";
import { thisBuild } from "../../src/util/build-info.js";
import type { Answer } from "../command.js";

export default async function versionCommand(): Promise<Answer> {
  const build = thisBuild();
  const reply = { ...envelope("version", "proceed", `this is vise ${build.version}`), ...build };
  const source = build.revision ? ` (${build.revision.slice(0, 12)}${build.modified ? ", modified" : ""})` : "";
  return { reply, stdout: () => [`vise ${build.version}${source}`] };
}
