import sqlite3
from dataclasses import dataclass
from datetime import datetime, timezone


@dataclass
class Item:
    name: str
    count: int
    changed_at: str


class Store:
    def __init__(self) -> None:
        self._database = sqlite3.connect(":memory:")
        self._database.execute("CREATE TABLE items (name TEXT PRIMARY KEY, count INTEGER, changed_at TEXT)")

    def find(self, name: str) -> Item | None:
        row = self._database.execute("SELECT * FROM items WHERE name = ?", (name,)).fetchone()
        return Item(*row) if row else None

    def put(self, name: str, count: int) -> Item:
        item = Item(name, count, datetime.now(timezone.utc).isoformat())
        self._database.execute("REPLACE INTO items VALUES (?, ?, ?)", (item.name, item.count, item.changed_at))
        return item
