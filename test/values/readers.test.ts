import { mock } from "node:test";
import { Window } from "happy-dom";
import { JSDOM } from "jsdom";
import { createContext, Fragment, forwardRef, createElement as h, memo } from "react";
import { jsxDEV } from "react/jsx-dev-runtime";
import { describe, expect, test, vi } from "vitest";
import { maskOf } from "../../src/scrub/rules.js";
import { serialize } from "../../src/values/serialize.js";

const text = async (value, options = {}) => (await serialize(value, options)).bytes.toString().trimEnd();
const flat = async (value, options = {}) => (await text(value, options)).replace(/\n */g, " ");
const after = (value, change) => {
  change(value);
  return value;
};

/** Each row has a value's text, then the value, an equal one built another way, and changed ones. */
function table(rows) {
  test.each(Object.keys(rows))("%s", async (name) => {
    const [expected, build] = rows[name];
    const [value, equal, ...changed] = await Promise.all(build().map((each) => flat(each)));
    expect([value, equal]).toEqual([expected, expected]);
    expect(new Set([value, ...changed]).size).toBe(changed.length + 1);
  });
}

const jsdom = new JSDOM("", { url: "http://localhost/" }).window;
const happyDom = new Window({ url: "http://localhost/" });

describe.each([
  ["jsdom", jsdom],
  ["happy-dom", happyDom],
])("the DOM of %s", (_, window) => {
  const { document } = window;
  const box = (source) => after(document.createElement("div"), (div) => (div.innerHTML = source));
  const html = (source, state = {}) => Object.assign(box(source).firstChild, state);
  const shadowed = (source) => after(html("<p></p>"), (p) => (p.attachShadow({ mode: "open" }).innerHTML = source));
  const fragment = (...parts) => after(document.createDocumentFragment(), (made) => made.append(...parts));
  test("the focus counts from rules 3 on", async () => {
    const input = document.body.appendChild(html("<input>"));
    const before = await flat(input);
    input.focus();
    expect(await flat(input)).toContain(".focused=true");
    expect(await flat(input, { rules: 2 })).toBe(before);
    input.remove();
  });
  const page = (body) =>
    new window.DOMParser().parseFromString(
      `<!DOCTYPE html><html><head></head><body>${body}</body></html>`,
      "text/html",
    );
  const select = "<select><option>a</option><option>b</option></select>";
  const stored = (storage, items) =>
    after(storage, () => Object.entries(items).map(([key, item]) => storage.setItem(key, item)));

  table({
    attributes: [
      '<a href="/" id="x" ></a>',
      () => ['<a id="x" href="/">', "<a href=/ id=x>", "<a href=/ id=y>", "<a href=/>"].map((each) => html(each)),
    ],
    text: [
      '<p> "a b" </p>',
      () => [
        html("<p>a b</p>"),
        after(html("<p>a</p>"), (p) => p.append(" ", "b")),
        html("<p>a  b</p>"),
        html("<p>a b </p>"),
        html("<p><!--a b--></p>"),
        html("<p><!--a--></p>"),
      ],
    ],
    "a text node": ['#text "a"', () => [html("a"), document.createTextNode("a"), html("b")]],
    fragment: [
      '<#fragment> <b></b> "a" </#fragment>',
      () => [fragment(html("<b>"), "a"), fragment(...box("<b></b>a").childNodes), fragment("<b></b>a")],
    ],
    document: [
      '<#document> <!DOCTYPE html> <html> <head></head> <body> "a" </body> </html> </#document>',
      () => [page("a"), after(page(""), ({ body }) => body.append("a")), page("b")],
    ],
    template: [
      '<template> <#content> "a" </#content> </template>',
      () => [
        html("<template>a</template>"),
        after(html("<template>"), ({ content }) => content.append("a")),
        html("<template>b</template>"),
      ],
    ],
    "shadow root": [
      '<p> <#shadow-root mode="open"> "a" </#shadow-root> </p>',
      () => [shadowed("a"), shadowed("&#97;"), shadowed("b"), html("<p>a</p>")],
    ],
    namespace: [
      "<svg></svg>",
      () => [
        html("<svg></svg>"),
        document.createElementNS("http://www.w3.org/2000/svg", "svg"),
        document.createElement("svg"),
      ],
    ],
    input: [
      '<input .value="a"></input>',
      () => [
        html("<input>", { value: "a" }),
        Object.assign(document.createElement("input"), { value: "a" }),
        html("<input>", { value: "b" }),
        html("<input value=a>"),
        html("<input value=a>", { value: "" }),
      ],
    ],
    "custom element": [
      "<x-tab .count=1></x-tab>",
      () => [{ count: 1 }, { _cache: 1, count: 1 }, { count: 2 }].map((state) => html("<x-tab>", state)),
    ],
    checkbox: [
      '<input type="checkbox"></input>',
      () =>
        [{}, { checked: false }, { checked: true }, { indeterminate: true }].map((state) =>
          html("<input type=checkbox>", state),
        ),
    ],
    textarea: [
      '<textarea> "a" </textarea>',
      () => [{}, { value: "a" }, { value: "b" }].map((state) => html("<textarea>a</textarea>", state)),
    ],
    select: [
      '<select> <option> "a" </option> <option .selected=true> "b" </option> </select>',
      () => [html(select, { value: "b" }), html(select, { selectedIndex: 1 }), html(select)],
    ],
    form: [
      "<form> <input></input> </form>",
      () => [
        html("<form><input></form>"),
        after(html("<form>"), (form) => form.append(html("<input>"))),
        html("<form>"),
      ],
    ],
    "node list": [
      "NodeList [ <b></b>, ]",
      () => [box("<b></b>").childNodes, box("<i><b></b></i>").querySelectorAll("b"), box("<i></i>").childNodes],
    ],
    collection: [
      "HTMLCollection [ <b></b>, ]",
      () => [box("<b></b>").children, box("a<b></b>").children, box("").children],
    ],
  });

  test("storage is its items, in any order", async () => {
    const first = await flat(stored(window.localStorage, { b: "2", a: "1" }));
    expect(first).toBe('Storage { "a" => "1", "b" => "2", }');
    expect(await flat(stored(window.sessionStorage, { a: "1", b: "2" }))).toBe(first);
    expect(await flat(stored(window.localStorage, { a: "3" }))).not.toBe(first);
  });

  test("HTML is indented, also inside data", async () => {
    expect(await text([html('<p id="a" lang="en">x\ny<br></p>')])).toBe(
      '[\n  <p\n    id="a"\n    lang="en"\n  >\n    "x\\n" +\n      "y"\n    <br></br>\n  </p>,\n]',
    );
  });
});

describe.each([
  ["Node", globalThis],
  ["jsdom", jsdom],
  ["happy-dom", happyDom],
])("the classes of %s", (_, { Blob, File, FormData, Headers, URL, URLSearchParams }) => {
  const form = (body) =>
    after(new FormData(), (data) => data.append("f", new File(body, "a.txt", { type: "text/plain" })));
  table({
    Blob: [
      'Blob { "type": "", "body": "ab", }',
      () => [
        new Blob(["ab"]),
        new Blob(["a", "b"]),
        new Blob(["ab"], { type: "a/b" }),
        new Blob(["\ufeffab"]),
        new Blob([Uint8Array.of(255)]),
        new Blob([Uint8Array.of(254)]),
      ],
    ],
    File: [
      'File { "name": "a", "type": "", "lastModified": 1, "body": "x", }',
      () =>
        [
          [["x"], "a", 1],
          [["", "x"], "a", 1],
          [["y"], "a", 1],
          [["x"], "b", 1],
          [["x"], "a", 2],
        ].map(([body, name, lastModified]) => new File(body, name, { lastModified })),
    ],
    FormData: [
      'FormData { "f" => File { "name": "a.txt", "type": "text/plain", "lastModified": <now>, "body": "ab", }, }',
      () => [form(["ab"]), form(["a", "b"]), form(["b"])],
    ],
    Headers: [
      'Headers { "a" => "1", "b" => "2", }',
      () =>
        [
          { a: "1", b: "2" },
          { B: "2", A: "1" },
          { a: "1", b: "3" },
        ].map((each) => new Headers(each)),
    ],
    URL: [
      'URL("http://localhost/a")',
      () => [new URL("http://localhost/a"), new URL("a", "http://localhost"), new URL("http://localhost/b")],
    ],
    URLSearchParams: [
      'URLSearchParams { "a" => "1", }',
      () => ["a=1", { a: "1" }, "a=2"].map((each) => new URLSearchParams(each)),
    ],
  });
});

describe.each([
  ["Node", globalThis],
  ["happy-dom", happyDom],
])("the messages of %s", (_, { FormData, Request, Response }) => {
  const post = (body, options = {}) => new Request("http://localhost/", { method: "POST", body, ...options });
  const form = (value) => after(new FormData(), (data) => data.append("a", value));

  test.each([
    [
      "Response",
      () => [
        new Response("a"),
        new Response("a", { status: 200 }),
        new Response("b"),
        new Response("a", { status: 404 }),
        new Response("a", { headers: { b: "1" } }),
        Object.assign(new Response("a"), { extra: 1 }),
      ],
    ],
    [
      "Request",
      () => [
        post("a"),
        post("a").clone(),
        post("b"),
        post("a", { method: "PUT" }),
        post("a", { credentials: "include" }),
      ],
    ],
    ["a form with a random boundary", () => [post(form("1")), post(form("1")), post(form("2"))]],
  ])("%s", async (_, build) => {
    const [value, equal, ...changed] = await Promise.all(build().map((each) => flat(each)));
    expect(equal).toBe(value);
    expect(new Set([value, ...changed]).size).toBe(changed.length + 1);
  });

  test("the body is left for the program, and one that is gone is said to be", async () => {
    for (const message of [new Response("hi"), post("hi")]) {
      expect(await flat(message)).toContain('"body": "hi"');
      expect(await message.text()).toBe("hi");
      expect(await flat(message)).toContain('"body": <already read>');
    }
  });
});

describe("a response", () => {
  test("reads well, and its parts can be masked", async () => {
    const mask = (path) => path.join(".") === "headers.date";
    expect(await flat(Response.json([1], { status: 201, headers: { date: "today" } }), { mask })).toBe(
      'Response { "status": 201, "headers": Headers { "content-type" => "application/json", "date" => <masked>, }, "body": "[1]", }',
    );
  });

  test("shows a body that fails, and refuses one with no end", async () => {
    const streamed = (pull) => new Response(new ReadableStream({ pull }));
    expect(await flat(streamed((stream) => stream.error(new Error("cut"))))).toContain('<throws "Error: cut">');
    await expect(flat(streamed((stream) => stream.enqueue(new Uint8Array(2 ** 23))))).rejects.toThrow(
      /value.body .*64 MiB/,
    );
  });

  test("shows what a subclass adds", async () => {
    class Reply extends Response {
      get cached() {
        return true;
      }
    }
    expect(await flat(new Reply())).toMatch(/^class Reply extends Response .*\(getter\) "cached": true/);
  });
});

describe("React", () => {
  const Row = () => null;
  const Cell = () => null;
  const Theme = createContext("");
  table({
    props: [
      'JSX <Row key="k" a={1} b="x" />',
      () => [
        h(Row, { key: "k", a: 1, b: "x" }),
        jsxDEV(Row, { b: "x", a: 1 }, "k", false),
        h(Row, { key: "j", a: 1, b: "x" }),
        h(Row, { key: "k", a: "1", b: "x" }),
        h(Cell, { key: "k", a: 1, b: "x" }),
        h("Row", { key: "k", a: 1, b: "x" }),
      ],
    ],
    children: [
      'JSX <React.Fragment> <b /> "a" </React.Fragment>',
      () => [
        h(Fragment, null, h("b"), "a"),
        jsxDEV(Fragment, { children: [h("b"), "a"] }, undefined, true),
        h(Fragment, null, "<b />", "a"),
        h(Fragment, null, h("b"), ["a"]),
      ],
    ],
    wrappers: [
      "JSX <memo(forwardRef(Row)) />",
      () =>
        [
          memo(forwardRef(Row)),
          memo(forwardRef(Row)),
          memo(Row),
          memo(Cell),
          forwardRef(Row),
          Theme,
          Theme.Consumer,
        ].map((type) => h(type)),
    ],
    "an element in a prop": [
      "JSX <Row icon={JSX <i />} />",
      () => [h("i"), jsxDEV("i", {}, undefined, false), h("b")].map((icon) => h(Row, { icon })),
    ],
  });

  test("data that only resembles an element is data", async () => {
    expect(await flat({ ...h("b"), extra: 1 })).toContain('"extra": 1');
    expect(await flat({ ...h("b"), $$typeof: "react.element" })).toMatch(/^\{/);
  });
});

describe("masks in markup and in a serializer's text", () => {
  const masked = (value, json, options = {}) => flat(value, { mask: maskOf([{ json }]), ...options });
  const element = h("p", { user: { id: 1 } }, h("b", { x: 2 }), "a");

  test.each([
    ["id", '"id": 1, }} > <b x={2} /> "a"'],
    ["props.user.id", '"id": <masked>, }} > <b x={2} /> "a"'],
    ["props.children.0.props.x", '"id": 1, }} > <b x={<masked>} /> "a"'],
    ["props.children.1", '"id": 1, }} > <b x={2} /> {<masked>}'],
  ])("%s hides only what it leads to in a React element", async (json, rest) => {
    expect(await masked(element, json)).toBe(`JSX <p user={{ ${rest} </p>`);
  });

  test("the state of a DOM element is under `state`", async () => {
    const card = Object.assign(jsdom.document.createElement("x-card"), { user: { id: 1 } });
    expect(await masked(card, "id")).toContain('"id": 1');
    expect(await masked(card, "state.user.id")).toContain('"id": <masked>');
  });

  test("a field that a serializer prints keeps its path", async () => {
    const serializers = [{ test: (value) => value?.user, print: (value, print) => print(value.user) }];
    expect(await masked({ user: { id: 1 } }, "id", { serializers })).toBe('{ "id": 1, }');
    expect(await masked({ user: { id: 1 } }, "user.id", { serializers })).toBe('{ "id": <masked>, }');
  });
});

describe("stores", () => {
  const store = (state) => ({ getState: () => state, subscribe() {} });
  const hook = (state) => Object.assign(() => {}, store(state));
  const methods = '"getState": <function>, "subscribe": <function>,';
  table({
    object: [`{ getState(): 1, ${methods} }`, () => [store(1), { ...store(1) }, store(2)]],
    function: [`<function> { getState(): 1, ${methods} }`, () => [hook(1), hook(1), hook(2)]],
  });

  test("a mock of one is not called", async () => {
    const getState = vi.fn();
    await text({ getState, subscribe() {} });
    expect(getState).not.toHaveBeenCalled();
  });
});

describe("mocks", () => {
  const called = (code, ...args) => after(code, () => code(...args));
  table({
    calls: [
      '<mock> calls [ [ 1, "a", ], ]',
      () => [
        called(vi.fn(), 1, "a"),
        called(mock.fn(), 1, "a"),
        called(vi.fn(), 2, "a"),
        called(mock.fn(), 1),
        vi.fn(),
        [[1, "a"]],
        Object.assign(called(vi.fn(), 1, "a"), { retry: 1 }),
      ],
    ],
  });
});

test("a class that only shares a name with the platform's is read as any other, and its getters stay unread", async () => {
  const read = vi.fn();
  class Node {
    id = 1;
    get nodeType() {
      read();
      return this.id;
    }
  }
  class Response {
    status = 200;
  }
  expect(await flat([new Response()])).toBe('[ class Response { "status": 200, }, ]');
  expect(await flat(new Node())).toBe('class Node { "id": 1, }');
  expect(read).not.toHaveBeenCalled();
});
