// The SQL that a client sends to PostgreSQL or MySQL, whichever driver it is. It is read before TLS encrypts it.

import net from "node:net";
import { attempt, patch } from "../patch.js";

type Observe = (statement: string | undefined, parameters: unknown[]) => void;

/** The version of the protocol, with which a client's first message begins. */
const POSTGRES_3 = 0x0003_0000;
const LENGTH = 4;
/** A MySQL client's first packet has this many zeros, from this offset. */
const [MYSQL_FILLER, MYSQL_FILLER_AT] = [19, 13];
const [QUERY, PREPARE, EXECUTE] = [0x03, 0x16, 0x17];

export function watchWire(observe: Observe): void {
  const sessions = new WeakMap<object, PostgresSession | MysqlSession | undefined>();
  patch(net.Socket.prototype, "write", (real, [chunk], self) => {
    const socket = self as object;
    if (sessions.has(socket)) attempt(() => sessions.get(socket)?.take(chunk as Buffer));
    else sessions.set(socket, Buffer.isBuffer(chunk) ? sessionStartedBy(chunk, observe) : undefined);
    return real();
  });
}

function sessionStartedBy(first: Buffer, observe: Observe): PostgresSession | MysqlSession | undefined {
  if (first.length > 8 && first.readInt32BE(LENGTH) === POSTGRES_3) return new PostgresSession(observe);
  const filler = first.subarray(MYSQL_FILLER_AT, MYSQL_FILLER_AT + MYSQL_FILLER);
  const isLogin = filler.equals(Buffer.alloc(MYSQL_FILLER)) && first.readUIntLE(0, 3) === first.length - LENGTH;
  return isLogin ? new MysqlSession(observe) : undefined;
}

/** Reads what a client sends. Each message is a letter, a length, and then its fields. */
class PostgresSession {
  readonly #statements = new Map<string, string>();
  #unread: Buffer = Buffer.alloc(0);

  constructor(readonly observe: Observe) {}

  take(chunk: Buffer): void {
    this.#unread = Buffer.concat([this.#unread, chunk]);
    while (this.#unread.length > LENGTH && this.#unread.length > this.#unread.readInt32BE(1)) {
      const end = 1 + this.#unread.readInt32BE(1);
      this.#read(String.fromCharCode(this.#unread[0] ?? 0), this.#unread.subarray(1 + LENGTH, end));
      this.#unread = this.#unread.subarray(end);
    }
  }

  #read(letter: string, message: Buffer): void {
    let at = 0;
    const bytes = (length: number): Buffer => {
      at += length;
      return message.subarray(at - length, at);
    };
    const text = (): string =>
      bytes(message.indexOf(0, at) + 1 - at)
        .toString()
        .slice(0, -1);
    if (letter === "Q") this.observe(text(), []);
    if (letter === "P") this.#statements.set(text(), text());
    if (letter !== "B") return;
    const [, statement] = [text(), text()];
    const formats = bytes(2).readInt16BE();
    bytes(2 * formats);
    const parameters = Array.from({ length: bytes(2).readUInt16BE() }, () => {
      const length = bytes(LENGTH).readInt32BE();
      return length < 0 ? null : bytes(length);
    });
    this.observe(
      this.#statements.get(statement),
      parameters.map((value) => (value && !value.includes(0) ? value.toString() : value)),
    );
  }
}

/** Each packet is a length and a number, which is 0 for a command. */
class MysqlSession {
  /** The server numbers a statement, and a client runs one right after it has prepared it. */
  readonly #statements = new Map<number, string | undefined>();
  #prepared: string | undefined;
  #unread: Buffer = Buffer.alloc(0);

  constructor(readonly observe: Observe) {}

  take(chunk: Buffer): void {
    this.#unread = Buffer.concat([this.#unread, chunk]);
    while (this.#unread.length >= LENGTH && this.#unread.length >= LENGTH + this.#unread.readUIntLE(0, 3)) {
      const end = LENGTH + this.#unread.readUIntLE(0, 3);
      if (this.#unread[3] === 0) this.#read(this.#unread[LENGTH], this.#unread.subarray(LENGTH + 1, end));
      this.#unread = this.#unread.subarray(end);
    }
  }

  #read(command: number | undefined, body: Buffer): void {
    // Newer clients first say that the query has no attributes.
    if (command === QUERY) this.observe(body.subarray(body[0] === 0 ? 2 : 0).toString(), []);
    if (command === PREPARE) this.#prepared = body.toString();
    if (command !== EXECUTE) return;
    const id = body.readUInt32LE();
    if (!this.#statements.has(id)) this.#statements.set(id, this.#prepared);
    // The parameters are compared as they are sent, with their types.
    this.observe(this.#statements.get(id), [body.subarray(9).toString("latin1")]);
  }
}
