import { expect, test } from "vitest";
import { application } from "./support.js";

const FLAGS = ["--runs", "400", "--seed", "1"];

const USERS = 'router.get("/users", guard, (request, response) => response.json(["a"]));\n';
const NEWEST = 'router.get("/items/newest", (request, response) => response.json({ id: 9 }));\n';
const ITEM = 'router.get("/items/:id", (request, response) => response.json({ id: request.params.id }));\n';
const ROUTES = `const express = require("express");
const guard = (request, response, next) => (request.get("authorization") === "open" ? next() : response.sendStatus(401));
const router = express.Router();
router.use(express.json());
${USERS}${NEWEST}${ITEM}`;

const EXPORTS = {
  "the module": ["module.exports = router;", "routes"],
  "a named export": ["exports.router = router;", "routes.router"],
  "what a function gives": ["exports.make = () => router;", "routes.make()"],
};

function server([exported, router], paths = ["/users", "/items/newest", "/items/3"]) {
  return application("node --test", {
    "routes.js": `${ROUTES}${exported}\n`,
    "routes.test.js": `const request = require("supertest");
const routes = require("./routes.js");
require("node:test")("answers", async () => {
  const app = require("express")().use(${router});
${paths.map((path) => `  await request(app).get("${path}").set("Authorization", "open");\n`).join("")}});\n`,
  });
}

test.for(Object.entries(EXPORTS))(
  "routes may be reordered, nested and named, in a router that is %s",
  async ([, form]) => {
    const nested = `function item(request, response) { response.json({ id: request.params.id }); }
router.use("/items", express.Router().get("/:id", item));\n${USERS}`;
    const edits = [
      ["routes.js", USERS, ""],
      ["routes.js", ITEM, nested],
    ];
    expect(await server(form).after(edits, FLAGS)).toMatchObject({ verdict: "clear", shown: [] });
  },
);

test.for([
  ["a guard that is dropped", "red", ['"/users", guard', '"/users"']],
  ["a route that now takes any method", "red", ['get("/items/:id"', 'all("/items/:id"']],
  ["a library's middleware that is dropped", "indeterminate", ["router.use(express.json());", ""]],
  ["another path for a route that no test asks for", "indeterminate", ["/newest", "/latest"]],
])("%s is %s, though the tests as written pass", async ([, verdict, edit]) => {
  const { after } = server(EXPORTS["the module"], ["/users", "/items/3"]);
  expect(await after([["routes.js", ...edit]], ["--runs", "1200", "--seed", "1"])).toMatchObject({ verdict });
});

test("a route that is moved behind one that hides it is not compared, where no test asks for it", async () => {
  const { after } = server(EXPORTS["the module"], ["/users", "/items/3"]);
  expect(await after([["routes.js", NEWEST + ITEM, ITEM + NEWEST]])).toMatchObject({ verdict: "indeterminate" });
});

test("a request is soon sent without its credentials, which shows a guard that is dropped", async () => {
  const { after } = server(EXPORTS["the module"], ["/users"]);
  const { differences } = await after([["routes.js", '"/users", guard', '"/users"']], ["--runs", "100", "--seed", "1"]);
  expect(differences.map(({ test }) => test?.variation)).toContain('no "Authorization" header');
});
