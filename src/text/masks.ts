/** Shorter values, such as "1", are in any text by chance. */
const SHORTEST = 4;
const SHORTEST_ENCODED = 8;

const ENTITIES: Readonly<Record<string, string>> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

/** Each form in which a program may write the value of one of these variables, with what stands for it. The longest come first. */
export function masksOf(names: readonly string[], env: NodeJS.ProcessEnv): [value: string, mask: string][] {
  return names
    .flatMap((name) => formsOf(env[name] ?? "").map((form): [string, string] => [form, `<${name}>`]))
    .sort(([a], [b]) => b.length - a.length);
}

/** A value as it is, and in the ordinary encodings. */
export function formsOf(value: string): string[] {
  if (value.length < SHORTEST) return [];
  const bytes = Buffer.from(value);
  const base64 = bytes.toString("base64").replace(/=+$/, "");
  const json = JSON.stringify(value).slice(1, -1);
  const escaped = [
    json,
    JSON.stringify(json).slice(1, -1),
    json.replaceAll("/", "\\/"),
    encodeURIComponent(bytes.toString()),
    encodeURI(bytes.toString()),
    new URLSearchParams({ v: value }).toString().slice("v=".length),
    value.replace(/[&<>"]/g, (character) => ENTITIES[character] ?? character),
  ];
  const encoded = [
    ...base64Within(bytes).flatMap((form) => [form, form.replaceAll("+", "-").replaceAll("/", "_")]),
    bytes.toString("hex"),
  ].filter(({ length }) => length >= SHORTEST_ENCODED);
  const forms = [value, ...escaped, base64, ...encoded, ...value.split("\n")];
  return [...new Set(forms)].filter((form) => form.trim().length >= SHORTEST);
}

/** In the base64 of a longer text, such as `user:password`, the digits depend on where in a group of three bytes it starts. */
function base64Within(bytes: Buffer): string[] {
  return [0, 1, 2].map((before) =>
    Buffer.concat([Buffer.alloc(before), bytes])
      .toString("base64")
      .slice(Math.ceil((before * 4) / 3), Math.floor(((before + bytes.length) * 4) / 3)),
  );
}
