import { createHash } from "node:crypto";
import type { Next } from "../../reply/envelope.js";
import { visible } from "../../text/inert.js";
import type { ChangesPageData, CoveragePageData } from "./data.js";
import { THEME } from "./theme.js";

/** What a report says first, above its details. */
export interface Banner {
  /** Such as "vise verify". */
  command: string;
  /** The verdict line, or what stands in its place where there is no verdict. */
  headline: string;
  tone: "green" | "red" | "indeterminate" | "neutral";
  lock?: string | undefined;
  next: Next;
}

interface Page {
  banner: Banner;
  /** Added to the theme. */
  styles: string;
  /** Fills `main` from `data`. It must hold no user's text. */
  script: string;
  data: ChangesPageData | CoveragePageData;
}

/** One file that loads nothing, and runs nothing but its own script. */
export function pageOf({ banner: { command, headline, tone, lock, next }, styles, script, data }: Page): string {
  const css = THEME + styles;
  const policy = [
    "default-src 'none'",
    "img-src data:",
    `style-src ${allowed(css)}`,
    `script-src ${allowed(script)}`,
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ];
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${text(headline)}</title>
<style>${css}</style>
<header class="${tone}">
<p class="origin"><b>${text(command)}</b><span>${text(lock ?? "")}</span></p>
<h1>${text(headline).replace(/: (.+)/, " <span>$1</span>")}</h1>
<p class="next"><b>next: ${text(next.action)}</b> ${text(next.detail).replace(/`([^`]+)`/g, "<code>$1</code>")}</p>
</header>
<main><noscript>The details need JavaScript. A Markdown report does not.</noscript></main>
<script type="application/json" id="data">${json(data)}</script>
<script type="module">${script}</script>
</html>
`;
}

function allowed(source: string): string {
  return `'sha256-${createHash("sha256").update(source).digest("base64")}'`;
}

/** Neither this nor `text` leaves a "##[" in the file, which a CI runner would obey if the file were printed. */
function json(data: Page["data"]): string {
  return JSON.stringify(data).replaceAll("<", "\\u003c").replaceAll("#", "\\u0023");
}

function text(line: string): string {
  return visible(line).replace(/[&<>#]/g, (character) => `&#${character.charCodeAt(0)};`);
}
