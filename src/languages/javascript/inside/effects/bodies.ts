// What requests and responses have in common.

const LARGEST_BODY = 16 * 1024 * 1024;

/** A body that is written piece by piece. */
export class Chunks {
  readonly #pieces: Buffer[] = [];
  #size = 0;

  add(chunk: unknown, encoding?: unknown): this {
    if (this.#size > LARGEST_BODY || (typeof chunk !== "string" && !ArrayBuffer.isView(chunk))) return this;
    const piece =
      typeof chunk === "string"
        ? Buffer.from(chunk, typeof encoding === "string" && Buffer.isEncoding(encoding) ? encoding : "utf8")
        : Buffer.from(new Uint8Array(chunk.buffer, chunk.byteOffset, chunk.byteLength));
    this.#pieces.push(piece);
    this.#size += piece.length;
    return this;
  }

  get bytes(): Buffer {
    return Buffer.concat(this.#pieces);
  }
}

/** Such as `GET /notes/*`. It names an observation, so it holds nothing that may be generated. */
export function routeOf(method: unknown, url: unknown): string {
  const path = String(url)
    .replace(/^\w+:\/\/[^/]*|[?#].*/g, "")
    .replace(/(?<=\/)(?:\d+|(?=[^/]*[\dA-Z])[^/]{8,})(?=\/|$)/g, "*");
  return `${String(method ?? "GET").toUpperCase()} ${path}`;
}
