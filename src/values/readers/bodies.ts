// Reading the bytes of a message or a blob, and leaving them for the program to read too.

import { Buffer, isUtf8 } from "node:buffer";
import { resultOrThrow } from "../properties.js";
import { endless, MAX_BYTES, MAX_ITEMS, opaque, tooLarge, ValueRefusal } from "../refusal.js";
import { type Place, Verbatim } from "../shape.js";

const BOUNDARY_MARK = "<boundary>";

export function messageBody(message: Request | Response, place: Place): unknown {
  if (message.bodyUsed || message.body?.locked) {
    place.noteBlindSpot("a body that was already read only as being there");
    return new Verbatim("<already read>");
  }
  if (message.body === null) return null;
  const boundary = boundaryIn(message.headers.get("content-type") ?? "");
  const bytes = bytesOfCopy(message.clone());
  return later(boundary ? bytes.then((all) => withoutBoundary(all, boundary)) : bytes, place);
}

export function blobBody(blob: Blob, place: Place): unknown {
  if (blob.size > MAX_BYTES) throw tooLarge();
  if (typeof blob.arrayBuffer === "function")
    return later(
      blob.arrayBuffer().then((all) => Buffer.from(all)),
      place,
    );
  // Before it had `arrayBuffer`, jsdom gave a blob's bytes only to a window's FileReader, and a blob names no window.
  const bytes = Object.getOwnPropertySymbols(blob)
    .map((key) => Reflect.get(blob, key)?._buffer)
    .find(Buffer.isBuffer);
  if (!bytes) throw opaque("a Blob with no arrayBuffer method", "return its text");
  return textOrBytes(bytes);
}

/** A form's boundary is drawn at random for each message. */
export function contentTypeWithoutBoundary(type: string): string {
  const boundary = boundaryIn(type);
  return boundary ? type.replace(boundary, BOUNDARY_MARK) : type;
}

function boundaryIn(type: string): string | undefined {
  return /^multipart\/form-data;\s*boundary=(--[\w.-]+)$/.exec(type)?.[1];
}

function withoutBoundary(body: Buffer, boundary: string): Buffer {
  return Buffer.from(body.toString("latin1").replaceAll(`--${boundary}`, `--${BOUNDARY_MARK}`), "latin1");
}

/** A stream is read piece by piece, so that one with no end meets the size limit. */
async function bytesOfCopy(copy: Request | Response): Promise<Buffer> {
  const reader = copy.body?.getReader?.();
  if (!reader) return Buffer.from(await copy.arrayBuffer());
  const chunks: Buffer[] = [];
  let size = 0;
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    const chunk = Buffer.from(next.value);
    size += chunk.length;
    if (size > MAX_BYTES) throw tooLarge();
    if (chunks.push(chunk) > MAX_ITEMS) throw endless();
  }
  return Buffer.concat(chunks);
}

/** That a body fails is behavior too. */
function later(bytes: Promise<Buffer>, place: Place): Verbatim {
  const failure = (error: unknown): unknown => {
    if (error instanceof ValueRefusal) throw error;
    return resultOrThrow(() => {
      throw error;
    });
  };
  return place.later(bytes.then(textOrBytes, failure));
}

function textOrBytes(bytes: Buffer): string | Uint8Array {
  return isUtf8(bytes) ? bytes.toString() : new Uint8Array(bytes);
}
