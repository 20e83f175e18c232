import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import request from "supertest";
import { createApp } from "./app.js";

let app;
beforeEach(() => {
  app = createApp();
});

const add = (title, pinned) => request(app).post("/notes").send({ title, pinned });

test("creates a note", async () => {
  const response = await add("Buy tea", true);
  assert.equal(response.status, 201);
  assert.ok(response.body.pinned);
});

test("refuses a long title", async () => {
  assert.equal((await add("x".repeat(50))).status, 422);
});

test("lists pinned notes first", async () => {
  await add("Buy tea");
  await add("Call home", true);
  const { body } = await request(app).get("/notes");
  assert.equal(body[0].title, "Call home");
});

test("removes a note", async () => {
  const { headers } = await add("Buy tea");
  await request(app).delete(headers.location).expect(204);
});
