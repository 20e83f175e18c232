import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { execaSync } from "execa";
import { chromium, type Page } from "playwright-core";
import { onTestFinished } from "vitest";

export const LOOPBACK = "127.0.0.1";

function findChromium(): string {
  const { stdout } = execaSync("sh", ["-c", "command -v chromium"], { reject: false });
  if (!stdout) throw new Error("The browser tests need `chromium` on PATH. On Debian: apt-get install chromium");
  return stdout;
}

/** A page in a headless Chromium that closes with the current test. It can reach only loopback. */
export async function openPage(): Promise<Page> {
  const browser = await chromium.launch({
    executablePath: findChromium(),
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
      `--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE ${LOOPBACK}`,
    ],
  });
  onTestFinished(() => browser.close());
  return browser.newPage({ viewport: { width: 1200, height: 580 } });
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, LOOPBACK);
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
