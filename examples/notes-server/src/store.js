import { randomUUID } from "node:crypto";

/** Rows as a SQL table would hold them, with 1 and 0 for true and false. */
export function createStore() {
  const rows = new Map();
  return {
    add(title, pinned) {
      const row = { id: randomUUID(), title, pinned: pinned ? 1 : 0, created: Date.now() };
      rows.set(row.id, row);
      return row;
    },
    all: () => [...rows.values()].sort((a, b) => b.pinned - a.pinned || a.created - b.created),
    remove: (id) => rows.delete(id),
  };
}
