// Compiles one file as the project's own toolchain would.

import { isBuiltin } from "node:module";
import type { MemberExpression, Node, OptionalMemberExpression, Program } from "@babel/types";
import type { TransformOptions } from "jiti";
import type { WorkerSetup } from "../../protocol.js";
import { type Builders, type Path, transform } from "./babel.js";
import { assignFields, defineFields } from "./class-fields.js";
import { hasBundler } from "./toolchain.js";
import { type Settings, settingsFor } from "./tsconfig.js";

/** It is cached as JSON. */
export interface CompiledFile {
  code: string;
  /** What it imports or exports again, types aside. */
  imports: { from: string; names: string[] }[];
  /** The names that it gives to types. Another file may export one of them again without saying `type`. */
  types: string[];
  isNodeModule: boolean;
}

const COMMON_JS = /^(require|module|exports|__dirname|__filename)$/;
const TYPE_NAMES = /\b(?:type|interface|namespace|declare (?:const|function|class|enum))\s+([\w$]+|\{[^}]*\})/g;

export function compileFile(options: TransformOptions, path: string, { top, rules }: WorkerSetup): CompiledFile {
  const settings = settingsFor(path, top);
  // Entries of rules 2 hold what jiti's own defaults gave.
  const isConfigured = rules > 2;
  let imports: CompiledFile["imports"] = [];
  const configured = isConfigured ? { ...options, ...withJsx(options.source, settings) } : options;
  const { code } = transform(configured, (program, t) => {
    imports = linkImports(program.node, settings);
    if (settings.isNodeModule && !hasBundler(path, top))
      hideCommonJs(program, (name) => !isConfigured && options.source.includes(`typeof ${name}`));
    if (!isConfigured) return;
    emptyEnvironment(program, t);
    if (options.ts)
      program.traverse({ Class: (each) => (settings.definesFields ? defineFields : assignFields)(each, t) });
  });
  const types = [...options.source.matchAll(TYPE_NAMES)].flatMap(([, names = ""]) => names.match(/[\w$]+/g) ?? []);
  return { code, imports, types, isNodeModule: settings.isNodeModule };
}

/** Where the configuration leaves JSX to a bundler, a file that brings its own factory uses that. */
function withJsx(source: string, { options }: Settings): Pick<TransformOptions, "source" | "jsx"> {
  const { jsx, jsxImportSource, jsxFactory, jsxFragmentFactory } = options;
  const hasPragma = /@jsx\s/.test(source);
  const bringsFactory = jsx === "react" || jsxFactory || /\b(import|as|const|let|var)\s+React\b/.test(source);
  if (!hasPragma && (jsx?.startsWith("react-jsx") || jsxImportSource || !bringsFactory))
    return { source, jsx: { runtime: "automatic", importSource: jsxImportSource ?? "react" } };
  // As comments, they also keep the factory's import from being taken for that of a type.
  const pragmas = [
    jsxFactory && `/* @jsx ${jsxFactory} */`,
    jsxFragmentFactory && `/* @jsxFrag ${jsxFragmentFactory} */`,
  ];
  return { source: hasPragma ? source : [source, ...pragmas.filter(Boolean)].join("\n"), jsx: true };
}

/** Points each alias at its file, and lists the imports. */
function linkImports({ body }: Program, { aliased }: Settings): CompiledFile["imports"] {
  return body.flatMap((statement) => {
    if (!("source" in statement) || !statement.source || isBuiltin(statement.source.value)) return [];
    const specifiers: Node[] = Object(statement).specifiers ?? [];
    if (isOfType(statement)) return [];
    const { source } = statement;
    source.value = aliased(source.value) ?? source.value;
    const names = specifiers.flatMap((specifier) => {
      if (isOfType(specifier) || specifier.type.includes("Namespace")) return [];
      if (specifier.type.includes("Default")) return "default";
      const { name, value } = Object(specifier).imported ?? Object(specifier).local;
      return String(name ?? value);
    });
    return { from: source.value, names };
  });
}

function isOfType(node: object): boolean {
  return Object(node).importKind === "type" || Object(node).exportKind === "type";
}

/** jiti runs every file as CommonJS, whose variables an ES module lacks. Under another name they are not defined. */
function hideCommonJs(program: Path<Program>, isKept: (name: string) => boolean): void {
  program.traverse({
    ReferencedIdentifier({ node, scope }) {
      if (COMMON_JS.test(node.name) && !scope.getBinding(node.name) && !isKept(node.name)) node.name += "_in_ES_module";
    },
  });
}

function emptyEnvironment(program: Path<Program>, t: Builders): void {
  const empty = (path: Path<MemberExpression | OptionalMemberExpression>): void => {
    const { object, property } = path.node;
    if (t.isMetaProperty(object) && object.meta.name === "import" && t.isIdentifier(property, { name: "env" }))
      path.replaceWith(t.objectExpression([]));
  };
  program.traverse({ MemberExpression: empty, OptionalMemberExpression: empty });
}
