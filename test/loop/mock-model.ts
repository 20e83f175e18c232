// A model on loopback that plays a script, in the wire format of whichever provider is called.
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

type Answer = { text?: string; thought?: string; tool?: string; input?: object };
export type Move = Answer & { status?: number; cut?: "socket" | "stream"; hang?: true };

/** Every answer uses this much. */
export const TOKENS = { input: 1000, output: 200, cacheRead: 4000, cacheWrite: 500 };
const ALL_INPUT = TOKENS.input + TOKENS.cacheRead + TOKENS.cacheWrite;

export const times = (count: number) =>
  Object.fromEntries(Object.entries(TOKENS).map(([name, n]) => [name, n * count]));

export const KEY = "dummy-key-0123456789";
export const KEYS = { AI_GATEWAY_API_KEY: KEY, ANTHROPIC_API_KEY: KEY, OPENAI_API_KEY: KEY };

export const write = (content: string): Move => ({ tool: "write", input: { path: "src/greet.sh", content } });
export const DONE = { text: "Done." };

const gateway = ({ text = "", thought, tool, input }: Answer) => [
  ...(thought ? ["start", "delta", "end"].map((at) => ({ type: `reasoning-${at}`, id: "r", delta: thought })) : []),
  ...["start", "delta", "end"].map((at) => ({ type: `text-${at}`, id: "t", delta: text })),
  ...(tool ? [{ type: "tool-call", toolCallId: "call", toolName: tool, input: JSON.stringify(input) }] : []),
  {
    type: "finish",
    finishReason: { unified: tool ? "tool-calls" : "stop" },
    usage: {
      inputTokens: { total: ALL_INPUT, cacheRead: TOKENS.cacheRead, cacheWrite: TOKENS.cacheWrite },
      outputTokens: { total: TOKENS.output },
    },
  },
];

const anthropic = ({ text = "", tool, input }: Answer) => {
  const usage = {
    input_tokens: TOKENS.input,
    cache_read_input_tokens: TOKENS.cacheRead,
    cache_creation_input_tokens: TOKENS.cacheWrite,
  };
  const [content_block, delta] = tool
    ? [
        { type: "tool_use", id: "call", name: tool, input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify(input) },
      ]
    : [
        { type: "text", text: "" },
        { type: "text_delta", text },
      ];
  return [
    { type: "message_start", message: { id: "m", role: "assistant", usage } },
    { type: "content_block_start", index: 0, content_block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    {
      type: "message_delta",
      delta: { stop_reason: tool ? "tool_use" : "end_turn" },
      usage: { output_tokens: TOKENS.output },
    },
    { type: "message_stop" },
  ];
};

const chat = ({ text, tool, input }: Answer) => {
  const call = { index: 0, id: "call", type: "function", function: { name: tool, arguments: JSON.stringify(input) } };
  return [
    { choices: [{ index: 0, delta: tool ? { tool_calls: [call] } : { content: text } }] },
    {
      choices: [{ index: 0, delta: {}, finish_reason: tool ? "tool_calls" : "stop" }],
      usage: { prompt_tokens: ALL_INPUT, completion_tokens: TOKENS.output },
    },
  ];
};

const responses = ({ text = "", tool, input }: Answer) => {
  const call = { type: "function_call", id: "f", call_id: "call", name: tool, arguments: JSON.stringify(input) };
  const item = tool ? { ...call, status: "completed" } : { type: "message", id: "m" };
  const usage = { input_tokens: ALL_INPUT, output_tokens: TOKENS.output };
  return [
    { type: "response.output_item.added", output_index: 0, item },
    ...(tool ? [] : [{ type: "response.output_text.delta", item_id: "m", delta: text }]),
    { type: "response.output_item.done", output_index: 0, item },
    { type: "response.completed", response: { usage } },
  ];
};

const FORMATS = {
  "/language-model": gateway,
  "/messages": anthropic,
  "/chat/completions": chat,
  "/responses": responses,
};

export async function mockModel(script: Move[]) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await json(request);
    const { headers } = request;
    requests.push({ headers, body, text: JSON.stringify(body), model: headers["ai-language-model-id"] ?? body.model });
    const move = script[requests.length - 1] ?? { status: 400 };
    if (move.hang) return;
    if (move.status) {
      const message = `Refused the key ${headers.authorization ?? headers["x-api-key"]}`;
      response.writeHead(move.status, { "content-type": "application/json", "retry-after": "0" });
      response.end(JSON.stringify({ type: "error", error: { type: "api_error", message } }));
      return;
    }
    const events = FORMATS[request.url](move).map((event) => `data: ${JSON.stringify(event)}\n\n`);
    const sent = (move.cut ? events.slice(0, request.url === "/messages" ? -2 : -1) : events).join("");
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.write(sent, () => (move.cut === "socket" ? response.destroy() : response.end()));
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  const url = `http://127.0.0.1:${server.address().port}`;
  return { requests, url, flags: ["--base-url", url] };
}
