// Runs in place of the tools around a test runner: `stand-in FOLDER NAME ARGUMENT…`.

import { spawnSync } from "node:child_process";
import { delimiter, join } from "node:path";
import { readPackage } from "../../../../util/package-json.js";
import { commandFor } from "../tools.js";

const [, , standIns = "", name = "", ...args] = process.argv;
const others = (process.env.PATH ?? "").split(delimiter).filter((folder) => folder !== standIns);
const { script, isReal } = commandFor(name, args, readPackage(".")?.scripts ?? {});
const folders = [...(isReal ? [] : [standIns]), join(process.cwd(), "node_modules/.bin"), ...others];
const env = { ...process.env, PATH: folders.join(delimiter) };
process.exitCode = spawnSync("/bin/sh", ["-c", script], { stdio: "inherit", env }).status ?? 1;
