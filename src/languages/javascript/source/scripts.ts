// The JavaScript in a file: all of it, or the script blocks of a component.

import type { Program } from "@babel/types";
import { isComponent, isTypeScript } from "../../../coverage/file-kinds.js";
import { programIfValid } from "../../../coverage/outline/syntax.js";

export interface Script {
  /** Its offsets and lines are those of the whole file. */
  program: Program;
  start: number;
  end: number;
  isTypeScript: boolean;
}

const SOURCE = /\.([cm]?[jt]sx?|vue|svelte)$/;
const BLOCK = /(<script\b((?:"[^"]*"|'[^']*'|[^>"'])*)>)(.*?)<\/script>/dgs;

/** With its text, a program that has no extension is known too. */
export function isSource(path: string, text = ""): boolean {
  return SOURCE.test(path) || /^#!.*\bnode\b/.test(text);
}

/** Undefined where any of it does not parse. */
export function scriptsOf(path: string, text: string): Script[] | undefined {
  const blocks = isComponent(path)
    ? [...text.matchAll(BLOCK)].map(({ 2: attributes = "", indices }) => {
        const [start = 0, end = 0] = indices?.[3] ?? [];
        return { name: `block.${/\blang=["']?(tsx?)/.exec(attributes)?.[1] ?? "js"}`, start, end };
      })
    : [{ name: path, start: 0, end: text.length }];
  const scripts = blocks.flatMap(({ name, start, end }) => {
    const program = programIfValid(name, text.slice(0, start).replace(/[^\n]/g, " ") + text.slice(start, end));
    return program ? { program, start, end, isTypeScript: isTypeScript(name) } : [];
  });
  return scripts.length === blocks.length ? scripts : undefined;
}
