import type { Reader } from "../shape.js";
import { ADDRESS_INTERFACES } from "./addresses.js";
import { DOM_INTERFACES } from "./dom.js";
import { readEngineData } from "./engine-data.js";
import { FETCH_INTERFACES } from "./fetch.js";
import { interfaceReader } from "./interfaces.js";
import { readJsx } from "./jsx.js";
import { readLibraryObject } from "./library-objects.js";
import { readMock } from "./mocks.js";
import { STORAGE_INTERFACE } from "./storage.js";
import { readSurroundings } from "./surroundings.js";

/** Readers for what the platform, the test runner and some libraries make. The first that knows an object reads it. */
export const PLATFORM_READERS: readonly Reader[] = [
  readSurroundings,
  readMock,
  readJsx,
  readEngineData,
  interfaceReader([...DOM_INTERFACES, ...FETCH_INTERFACES, ...ADDRESS_INTERFACES, STORAGE_INTERFACE]),
  readLibraryObject,
];
