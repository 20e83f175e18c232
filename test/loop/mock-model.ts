// A model on loopback that plays a script, in the wire format of whichever provider is called.
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

type Answer = { text?: string; thought?: string; tool?: string; input?: object };
type Failure = { status?: number; error?: { type: string; message: string; code?: string } };
/** An `error` with no `status` arrives inside the stream. `usage` replaces that of a chat completion. */
export type Move = Answer & Failure & { cut?: "socket" | "stream"; hang?: true; usage?: object | null };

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

const chat = ({ text, tool, input, usage = { prompt_tokens: ALL_INPUT, completion_tokens: TOKENS.output } }: Move) => {
  const call = { index: 0, id: "call", type: "function", function: { name: tool, arguments: JSON.stringify(input) } };
  return [
    { choices: [{ index: 0, delta: tool ? { tool_calls: [call] } : { content: text } }] },
    {
      choices: [{ index: 0, delta: {}, finish_reason: tool ? "tool_calls" : "stop" }],
      usage,
    },
  ];
};

const responses = ({ text = "", tool, input }: Answer, { include, reasoning }) => {
  const encrypted_content = include?.includes("reasoning.encrypted_content") ? "sealed" : null;
  const thinking = { type: "reasoning", id: "rs_1", encrypted_content };
  const summary = { type: "response.reasoning_summary_text.delta", item_id: "rs_1", summary_index: 0, delta: "Hm." };
  const call = { type: "function_call", id: "f", call_id: "call", name: tool, arguments: JSON.stringify(input) };
  const item = tool ? { ...call, status: "completed" } : { type: "message", id: "m" };
  const usage = { input_tokens: ALL_INPUT, output_tokens: TOKENS.output };
  return [
    { type: "response.output_item.added", output_index: 0, item: thinking },
    ...(reasoning?.summary ? [summary] : []),
    { type: "response.output_item.done", output_index: 0, item: thinking },
    { type: "response.output_item.added", output_index: 1, item },
    ...(tool ? [] : [{ type: "response.output_text.delta", item_id: "m", delta: text }]),
    { type: "response.output_item.done", output_index: 1, item },
    { type: "response.completed", response: { usage } },
  ];
};

const FORMATS = {
  "/language-model": gateway,
  "/messages": anthropic,
  "/chat/completions": chat,
  "/responses": responses,
};

export const invalid = (message: string): Move => ({ status: 400, error: { type: "invalid_request_error", message } });

/** What is refused whatever the script says. The OpenAI account retains nothing, and llama3 is served as by Ollama. */
function refusalOf({ model, input, reasoning_effort }): Move | undefined {
  if (model === "llama3" && reasoning_effort) return invalid('"llama3" does not support thinking');
  const stored = input?.find(({ type }) => type === "item_reference");
  const message = `Item with id '${stored?.id}' not found. Items are not persisted for Zero Data Retention organizations.`;
  return stored && invalid(message);
}

export async function mockModel(script: Move[]) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await json(request);
    const { headers } = request;
    requests.push({ headers, body, text: JSON.stringify(body), model: headers["ai-language-model-id"] ?? body.model });
    const move = refusalOf(body) ?? script[requests.length - 1] ?? { status: 400 };
    if (move.hang) return;
    if (move.status) {
      const message = `Refused the key ${headers.authorization ?? headers["x-api-key"]}`;
      response.writeHead(move.status, { "content-type": "application/json", "retry-after": "0" });
      const type = move.status === 401 ? "authentication_error" : "api_error";
      response.end(JSON.stringify({ type: "error", error: move.error ?? { type, message } }));
      return;
    }
    const failure = move.error && [{ type: "error", sequence_number: 0, error: move.error }];
    const events = (failure ?? FORMATS[request.url](move, body)).map((event) => `data: ${JSON.stringify(event)}\n\n`);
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
