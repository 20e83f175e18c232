/** Where providers and agent CLIs look for their keys. */
export const KEY_VARIABLES: readonly string[] = [
  "AI_GATEWAY_API_KEY",
  "ANTHROPIC_API_KEY",
  "ANTHROPIC_AUTH_TOKEN",
  "CLAUDE_CODE_OAUTH_TOKEN",
  "CODEX_API_KEY",
  "OPENAI_API_KEY",
  "OPENAI_COMPATIBLE_API_KEY",
  "VERCEL_OIDC_TOKEN",
];

/** Anything shorter is a placeholder for a local server, and would match ordinary words. */
const SHORTEST_KEY = 8;

const keys = KEY_VARIABLES.map((name) => process.env[name]?.trim() ?? "").filter((key) => key.length >= SHORTEST_KEY);

/** A provider's error may quote a key, and a program may print one that it found in a file. */
export function redact(text: string): string {
  return keys.reduce((rest, key) => rest.replaceAll(key, "[key]"), text);
}

export function withoutKeys(variables: Readonly<Record<string, string>>): Record<string, string> {
  return Object.fromEntries(Object.entries(variables).filter(([name]) => !KEY_VARIABLES.includes(name)));
}
