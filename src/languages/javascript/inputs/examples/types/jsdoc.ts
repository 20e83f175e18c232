// JSDoc's tags, rewritten as TypeScript so that one reader serves both.

import type { TSType } from "@babel/types";
import { snippetOf } from "../docs/snippets.js";

export interface Tag {
  kind: string;
  name: string;
  /** As TypeScript, with the properties that later tags give it. */
  type: string;
  isOptional: boolean;
  isRest: boolean;
  initial: string | undefined;
}

const TAG =
  /@(param|arg|argument|typedef|property|prop)\s+\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}\s*(\[)?([\w$.]+)(?:\s*=\s*((?:[^[\]\n]|\[[^\]\n]*\])+)\])?/g;

/** The parameters and type definitions of a comment. */
export function tagsOf(comment: string): Tag[] {
  const tags: Tag[] = [];
  const members = new Map<Tag, string[]>();
  for (const [, kind = "", type = "", bracket, path = "", initial] of comment.replace(/^\s*\*/gm, "").matchAll(TAG)) {
    const [name = "", property, deeper] = path.split(".");
    const isOptional = bracket !== undefined || type.endsWith("=");
    const tag = { kind, name, type: asTypeScript(type), isOptional, isRest: type.startsWith("..."), initial };
    const isProperty = kind.startsWith("prop");
    const owner = isProperty ? tags.at(-1) : tags.find((each) => each.name === name);
    if (!isProperty && property === undefined) tags.push(tag);
    else if (owner && (isProperty ? property : deeper) === undefined) {
      const member = `${property ?? name}${isOptional ? "?" : ""}: ${tag.type}`;
      members.set(owner, [...(members.get(owner) ?? []), member]);
      owner.type = `{ ${members.get(owner)?.join("; ")} }`;
    }
  }
  return tags;
}

export function parseType(text: string): TSType | undefined {
  const [statement] = snippetOf(`type T = ${text}`, "type.ts")?.program.body ?? [];
  return statement?.type === "TSTypeAliasDeclaration" ? statement.typeAnnotation : undefined;
}

function asTypeScript(type: string): string {
  return type
    .replace(/^\.\.\.|^!|=$/g, "")
    .replace(/^\?(.+)/, "$1 | null")
    .replace(/\*|^\?$/g, "any")
    .replaceAll(".<", "<")
    .replace(/\bfunction\b(\s*\([^)]*\)(\s*:\s*\w+)?)?/g, "Function")
    .replace(/\b(String|Number|Boolean)\b/g, (name) => name.toLowerCase());
}
