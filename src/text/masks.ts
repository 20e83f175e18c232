/** Shorter values, such as "1", are in any text by chance. */
const SHORTEST = 4;

/** Each form in which a program may write the value of one of these variables, with what stands for it. The longest come first. */
export function masksOf(names: readonly string[], env: NodeJS.ProcessEnv): [value: string, mask: string][] {
  return names
    .flatMap((name) => formsOf(env[name] ?? "").map((form): [string, string] => [form, `<${name}>`]))
    .sort(([a], [b]) => b.length - a.length);
}

function formsOf(value: string): string[] {
  const base64 = Buffer.from(value).toString("base64").replace(/=+$/, "");
  const forms = [value, JSON.stringify(value).slice(1, -1), encodeURIComponent(value), base64, ...value.split("\n")];
  return value.length < SHORTEST ? [] : [...new Set(forms)].filter((form) => form.trim().length >= SHORTEST);
}
