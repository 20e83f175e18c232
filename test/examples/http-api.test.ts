import { test } from "vitest";
import { expectOutcome } from "../support/index.js";
import { recordedExample } from "./copy.js";

test("the API is green despite new ids and times, and red when a response changes", async () => {
  const repo = await recordedExample("http-api");
  expectOutcome(await repo.json("gate"), "green");

  repo.replace("server.mjs", "201", "200");
  expectOutcome(await repo.json("gate"), "behavior", ["order:orders/breakfast.json"]);

  repo.git("checkout", "server.mjs");
  repo.replace("server.mjs", "350", "375");
  expectOutcome(await repo.json("gate"), "behavior", ["menu", "order:orders/breakfast.json"]);
});
