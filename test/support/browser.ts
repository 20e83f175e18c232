import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { execaSync } from "execa";
import { type Browser, chromium, firefox, type Page } from "playwright-core";
import { onTestFinished } from "vitest";

export const LOOPBACK = "127.0.0.1";

/** Each is Debian's package of that name too. */
const PROGRAMS = { chromium: "chromium", firefox: "firefox-esr" };

export const BROWSERS = Object.keys(PROGRAMS) as (keyof typeof PROGRAMS)[];

function find(name: keyof typeof PROGRAMS): string {
  const { stdout } = execaSync("sh", ["-c", `command -v ${PROGRAMS[name]} || command -v ${name}`], { reject: false });
  if (!stdout) throw new Error(`The browser tests need ${name} on PATH. On Debian: apt-get install ${PROGRAMS[name]}`);
  return stdout;
}

/** A page in a headless browser that closes with the current test. It can reach only loopback. */
export async function openPage(name: keyof typeof PROGRAMS = "chromium"): Promise<Page> {
  const browser = await (name === "firefox" ? launchFirefox() : launchChromium());
  onTestFinished(() => browser.close());
  return browser.newPage({ viewport: { width: 1200, height: 580 } });
}

/** This channel drives a Firefox as it is shipped. Playwright 1.66 and later need a newer one than Debian has. */
function launchFirefox(): Promise<Browser> {
  const firefoxUserPrefs = { "network.dns.disabled": true };
  return firefox.launch({ channel: "moz-firefox", executablePath: find("firefox"), firefoxUserPrefs });
}

function launchChromium(): Promise<Browser> {
  return chromium.launch({
    executablePath: find("chromium"),
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
      `--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE ${LOOPBACK}`,
    ],
  });
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, LOOPBACK);
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
