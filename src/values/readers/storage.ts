import { mapContents } from "../collections.js";
import type { WebInterface } from "./interfaces.js";

interface Storage {
  length: number;
  key(index: number): string;
  getItem(key: string): string | null;
}

/** `localStorage` and `sessionStorage`. The standard leaves the order of their keys open. */
export const STORAGE_INTERFACE: WebInterface<Storage> = {
  name: "Storage",
  members: ["length", "key", "getItem", "setItem", "removeItem", "clear"],
  read(storage) {
    const keys = Array.from({ length: storage.length }, (_, index) => storage.key(index));
    const items = keys.map((key): [string, unknown] => [key, storage.getItem(key)]);
    return { ...mapContents(items, true), fields: keys };
  },
};
