import express from "express";
import { createStore } from "./store.js";

function noteOf(row) {
  return { id: row.id, title: row.title, pinned: row.pinned === 1, created: new Date(row.created) };
}

export function createApp() {
  const store = createStore();
  const app = express().use(express.json());

  app.post("/notes", (request, response) => {
    const { title = "", pinned = false } = request.body;
    if (title.trim() === "" || title.length > 40) return response.status(422).json({ error: "Give a short title" });
    const row = store.add(title, pinned);
    return response.status(201).location(`/notes/${row.id}`).json(noteOf(row));
  });

  app.get("/notes", (_request, response) => response.json(store.all().map(noteOf)));

  app.delete("/notes/:id", (request, response) => response.sendStatus(store.remove(request.params.id) ? 204 : 404));

  return app;
}
