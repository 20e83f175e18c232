import { expect, test } from "vitest";
import { CLEAR, pythonProject, VARY } from "./support.js";

const LIBRARY = `
import asyncio, dataclasses, datetime, decimal, enum, logging, random, sqlite3, subprocess, uuid

class Size(enum.Enum):
    SMALL = 1
    LARGE = 2

@dataclasses.dataclass
class Order:
    size: Size
    price: decimal.Decimal
    tags: set

class Basket:
    def __init__(self):
        self.total = 0
        self._added = []

    def add(self, price):
        self._added.append(price)
        self.total += price

def order():
    return Order(Size.SMALL, decimal.Decimal("1.50"), {"a", "b"})

def stamp():
    return {"id": uuid.uuid4(), "at": datetime.datetime.now(), "lot": random.random(), "day": datetime.date(2020, 1, 2)}

def check(age):
    raise ValueError(f"{age} is too young")

def countdown(first):
    yield from range(first, 0, -1)

async def fetch():
    await asyncio.sleep(0)
    return "fetched"

def notify(send):
    logging.getLogger(__name__).warning("sending %s", "mail")
    send("ada", urgent=False)
    print("sent")

def export(folder):
    (folder / "out.txt").write_text("one")
    subprocess.run(["true", "--quiet"])
    sqlite3.connect(":memory:").execute("SELECT ?", (41,))
`;
const TESTS = `
import unittest
from unittest import mock
import pytest
import shop

def test_order():
    assert shop.order()

def test_stamp():
    assert shop.stamp()

@pytest.mark.parametrize("age", [3])
def test_check(age):
    with pytest.raises(ValueError):
        shop.check(age)

def test_countdown():
    assert list(shop.countdown(3))

@pytest.mark.asyncio
async def test_fetch():
    assert await shop.fetch()

def test_notify(monkeypatch):
    monkeypatch.setenv("QUIET", "1")
    shop.notify(mock.Mock(name="send"))

def test_export(tmp_path):
    shop.export(tmp_path)

@pytest.mark.skip
def test_skipped():
    pass

class BasketTest(unittest.TestCase):
    def setUp(self):
        self.basket = shop.Basket()

    def test_add(self):
        self.basket.add(2)
`;
const shop = () =>
  pythonProject({ "shop.py": LIBRARY, "test_shop.py": TESTS, "pytest.ini": "[pytest]\naddopts = -n 2 -x\n" });

test("each boundary shows its own difference, with the line that causes it", async () => {
  const mistakes = [
    ["Order(Size.SMALL", "Order(Size.LARGE", "- size: Size.SMALL = 1 + size: Size.LARGE = 2"],
    ['"1.50"', '"1.5"', "+ price: Decimal('1.5')"],
    ['"b"}', '"c"}', '+ tags[1]: "c"'],
    ["2020, 1, 2", "2020, 2, 1", '+ ["day"]: datetime.date(2020, 2, 1)'],
    ["too young", "too low", '+ message: "3 is too low"'],
    ["first, 0, -1", "first, 1, -1", "- [2]: 1"],
    ['"fetched"', '"done"', '+ "done"'],
    ['"mail"', '"post"', 'the log | - "WARNING sending mail"'],
    ["urgent=False", "urgent=None", 'the arguments of send | - [1]["urgent"]: False'],
    ['"sent"', '"gone"', "stdout"],
    ['"one"', '"two"', 'out.txt | - "one"'],
    ["--quiet", "--loud", "the command true"],
    ["41", "42", 'SQL | - "SELECT 41"'],
    ["total += price", "total -= price", "self.basket, as the test ends | - total: 2 + total: -2"],
  ];
  const { shown, tests, notes } = await shop().after(mistakes.map(([from, to]) => ["shop.py", from, to]));
  const lineOf = (text) => LIBRARY.slice(0, LIBRARY.indexOf(text)).split("\n").length;
  for (const [from, , told] of mistakes)
    expect(
      shown
        .split("\n")
        .filter((row) => row.startsWith(`shop.py:${lineOf(from)} `))
        .join("\n"),
    ).toContain(told);
  expect([tests, notes]).toEqual([8, []]);
});

test("private state, drawn ids, the time and a rewritten expression are no difference", async () => {
  const edits = [
    ["shop.py", /_added/g, "_prices"],
    ["shop.py", "def stamp():", "def stamp():\n    uuid.uuid4()"],
    ["shop.py", "yield from range(first, 0, -1)", "yield from reversed(range(1, first + 1))"],
  ];
  expect(await shop().after(edits, ["--runs", "400", "--seed", "1"])).toMatchObject(CLEAR);
});

const FRAMEWORKS = {
  FastAPI: [
    'from fastapi import FastAPI\nfrom pydantic import BaseModel\nclass Note(BaseModel):\n    pinned: bool\napp = FastAPI()\n@app.get("/")\ndef read():\n    return Note(pinned=True)\n',
    'from fastapi.testclient import TestClient\nimport app\ndef test_read():\n    TestClient(app.app).get("/")\n',
    ["pinned=True", "pinned=False", '- json()["pinned"]: True'],
  ],
  Django: [
    'from django.http import JsonResponse\nfrom django.urls import path\nSECRET_KEY, ROOT_URLCONF = "none", "app"\ndef read(request):\n    return JsonResponse({"pinned": True})\nurlpatterns = [path("", read)]\n',
    'def test_read(client):\n    client.get("/")\n',
    ['"pinned": True', '"pinned": 1', '- json()["pinned"]: True'],
  ],
  SQLAlchemy: [
    'from sqlalchemy import create_engine, text\ndef count():\n    with create_engine("sqlite://").connect() as connection:\n        connection.execute(text("CREATE TABLE notes (id INTEGER)"))\n',
    "import app\ndef test_count():\n    app.count()\n",
    ["id INTEGER", "id TEXT", '+ "CREATE TABLE notes (id TEXT)"'],
  ],
  "NumPy and pandas": [
    'import numpy, pandas\ndef frame():\n    return pandas.DataFrame({"n": numpy.arange(3) * 2})\n',
    "import app\ndef test_frame():\n    assert len(app.frame()) == 3\n",
    ["* 2", "* 2.0", `- ['n'].dtype.name: "int64"`],
  ],
};

test.for(Object.entries(FRAMEWORKS))("%s", async ([name, [source, tests, [from, to, told]]]) => {
  const settings =
    name === "Django"
      ? {
          "settings.py": 'SECRET_KEY, ROOT_URLCONF = "none", "app"\n',
          "pytest.ini": "[pytest]\nDJANGO_SETTINGS_MODULE = settings\n",
        }
      : {};
  const { after } = pythonProject({ "app.py": source, "test_app.py": tests, ...settings });
  expect((await after([["app.py", from, to]])).shown).toContain(told);
});

test("a variation that never ends does not take the others with it", async () => {
  const { after } = pythonProject({
    "down.py": "def down(n):\n    while n != 0:\n        n -= 1\n    return n + 0\n",
    "test_down.py": "from down import down\ndef test_down():\n    down(2)\n    down(1)\n",
  });
  expect(await after([["down.py", "n + 0", "0 + n"]], ["--runs", "600", "--seed", "1"])).toMatchObject({
    ...CLEAR,
    variations: expect.toSatisfy((count) => count > 10 && count < 30),
  });
});

test("a test that a class inherits from another file is varied too", async () => {
  const { after } = pythonProject({
    "box.py": "class Box(dict):\n    def fill(self, key):\n        return self[key] if key in self else 0\n",
    "tests/__init__.py":
      'class Shared:\n    def test_fill(self):\n        box = self.Box()\n        box["a"] = 1\n        box.fill("a")\n',
    "tests/test_box.py": "import box\nfrom . import Shared\nclass TestBox(Shared):\n    Box = box.Box\n",
  });
  expect((await after([["box.py", "key in self", "self.get(key) is not None"]], VARY)).shown).toContain("None for 1");
});

test.for([
  [
    "a case of a table",
    "n >= 100",
    "n > 100",
    '@pytest.mark.parametrize("n", [7])\ndef test_it(n):\n    assert Till().rebate(n) == 0\n',
    /100 for 7 in n/,
  ],
  [
    "a repeated step",
    "self._sum += n",
    "self._sum = n",
    "def test_it():\n    till = Till()\n    till.add(2)\n    assert till.sum() == 2\n",
    /`till.add\(2\)` (twice|again)/,
  ],
  [
    "an added option",
    "if unit is None",
    "if not unit",
    "def test_it():\n    assert Till().label() == 'usd'\n",
    /unit=(""|0|False) added/,
  ],
  [
    "options in another order",
    "sorted(parts)",
    "parts",
    "def test_it():\n    assert Till().key(a=1, b=2) == 'ab'\n",
    /the options of key reversed/,
  ],
  [
    "an item of another test's list",
    "'-q' in flags and '-v' not in flags",
    "'-q' in flags",
    "def test_q():\n    Till().is_quiet(['-q'])\ndef test_v():\n    Till().is_quiet(['-v'])\n",
    /'-[qv]' as well/,
  ],
  [
    "a direct call",
    "text.strip()",
    "text",
    "def test_it():\n    assert Till().greet() == 'ada'\n",
    /`clean\(.*\)` in its place/,
  ],
])("a variation finds what needs %s", async ([, from, to, body, told]) => {
  const source = `def clean(text):
    return text.strip()

class Till:
    _sum = 0
    def rebate(self, n):
        return 5 if n >= 100 else 0
    def add(self, n):
        self._sum += n
    def sum(self):
        return self._sum
    def label(self, unit=None):
        return "usd" if unit is None else unit
    def key(self, **parts):
        return "".join(sorted(parts))
    def is_quiet(self, flags):
        return '-q' in flags and '-v' not in flags
    def greet(self):
        return clean("ada")\n`;
  const { after } = pythonProject({
    "till.py": source,
    "test_till.py": `import pytest\nfrom till import Till\n${body}`,
  });
  expect((await after([["till.py", from, to]], VARY)).shown).toMatch(told);
});
