// The reader for the traces of tests sees what a caller does, and passes over what a refactor may change.
import { createHash } from "node:crypto";
import { EventEmitter } from "node:events";
import { expect, test } from "vitest";
import { plan } from "../../src/languages/javascript/inside/plan.js";
import { readValue } from "../../src/languages/javascript/inside/values/read-value.js";

class HttpError extends Error {}
class Internal extends Error {}
class Helper {}
const notFound = (Base) => new (class NotFound extends Base {})();
const unnamed = (Base) => new (class Private extends Base {})();

function read(value: unknown) {
  const own = (isNamed: boolean) => ({ hidden: [], isNamed });
  Object.assign(plan, { secrets: [], paths: [] });
  plan.classes = {
    NotFound: own(true),
    HttpError: own(true),
    Internal: own(false),
    Private: own(false),
    Helper: own(false),
  };
  return readValue(value);
}

test.for<[string, unknown, unknown]>([
  ["an exported base class", notFound(HttpError), notFound(Error)],
  ["the exported base of a private class", unnamed(HttpError), unnamed(Error)],
  ["a built-in base class", notFound(TypeError), notFound(Error)],
  ["a base class of the platform", notFound(EventEmitter), notFound(Helper)],
  ["the options of a format", new Intl.NumberFormat("en"), new Intl.NumberFormat("de")],
  ["what a hash has taken in", createHash("md5").update("a"), createHash("md5").update("b")],
])("%s counts", ([, one, other]) => {
  expect(read(one)).not.toEqual(read(other));
});

test("a base class that is not exported does not count", () => {
  expect(read(notFound(Internal))).toEqual(read(notFound(Error)));
  expect(read(notFound(Internal))).toMatchObject({ kind: "NotFound" });
});
