import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

const CENTS = new Map([
  ["coffee", 350],
  ["bagel", 275],
]);

async function placeOrder(request) {
  const order = await json(request).catch(() => undefined);
  if (!Array.isArray(order?.items)) return [400, { error: "Send JSON with a list of items." }];
  const unknown = order.items.filter((item) => !CENTS.has(item));
  if (unknown.length > 0) return [422, { error: "Not on the menu.", unknown }];
  const total = order.items.reduce((sum, item) => sum + CENTS.get(item), 0);
  return [201, { id: randomUUID(), placed: new Date().toISOString(), total }];
}

function answer(request) {
  const route = `${request.method} ${request.url}`;
  if (route === "GET /menu") return [200, Object.fromEntries(CENTS)];
  if (route === "POST /orders") return placeOrder(request);
  return [404, { error: "No such route." }];
}

createServer(async (request, response) => {
  const [status, body] = await answer(request);
  response.writeHead(status, { "content-type": "application/json" }).end(`${JSON.stringify(body, null, 2)}\n`);
}).listen(process.env.PORT ?? 3000, "127.0.0.1");
