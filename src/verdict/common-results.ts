// Results that unrelated probes share. The judge knows an output only by its hash.

/** How the hash of each text starts, without a newline after it and with one. */
const HASHES = new Set([
  ...["e3b0c44298fc", "01ba4719c80b"], // nothing
  ...["b5bea41b6c62", "a17fcf0a2f50"], // true
  ...["fcbcf165908d", "2ed27c1421e6"], // false
  ...["74234e98afe7", "38e0b9de817f"], // null
  ...["eb045d78d273", "770c2d18aa4e"], // undefined
  ...["5feceb66ffc8", "9a271f2a916b"], // 0
  ...["6b86b273ff34", "4355a46b19d3"], // 1
  ...["1bad6b8cf971", "ee3aa64bb94a"], // -1
  ...["4f53cda18c2b", "37517e5f3dc6"], // []
  ...["44136fa355b3", "ca3d163bab05"], // {}
  ...["2689367b205c", "dc51b8c96c2d"], // ok
]);

export function isCommonResult(hash: string): boolean {
  return HASHES.has(hash.replace("sha256:", "").slice(0, 12));
}
