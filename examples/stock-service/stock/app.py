from dataclasses import asdict

from flask import Flask, request
from flask.typing import ResponseReturnValue

from .store import Store

LOW_STOCK = 5


def create_app() -> Flask:
    app = Flask(__name__)
    store = Store()

    @app.put("/items/<name>")
    def deliver(name: str) -> ResponseReturnValue:
        known = store.find(name)
        item = store.put(name, request.get_json()["count"] + (known.count if known else 0))
        return asdict(item), 200 if known else 201

    @app.post("/items/<name>/sales")
    def sell(name: str) -> ResponseReturnValue:
        item, wanted = store.find(name), request.get_json()["count"]
        if item is None:
            return {"error": "no such item"}, 404
        if wanted > item.count:
            return {"error": "not enough in stock"}, 409
        left = store.put(name, item.count - wanted)
        return {**asdict(left), "reorder": left.count < LOW_STOCK}

    return app
