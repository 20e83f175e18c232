import { pathToFileURL } from "node:url";
import { openPage } from "../support/browser.js";

/** A report in a browser, with all that it logged and fetched. */
export async function openReport(path, width = 1200, browser = "chromium") {
  const page = await openPage(browser);
  await page.setViewportSize({ width, height: 580 });
  const [requests, messages] = [[], []];
  page.on("request", (request) => requests.push(request.url()));
  page.on("console", (message) => messages.push(message.text()));
  page.on("pageerror", (error) => messages.push(error.message));
  const address = pathToFileURL(path).href;
  await page.goto(address);
  return { page, messages, fetched: () => requests.filter((url) => url !== address && !url.startsWith("data:")) };
}
