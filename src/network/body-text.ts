import { isUtf8 } from "node:buffer";
import { brotliDecompressSync, constants, unzipSync } from "node:zlib";
import { LIMITS } from "../data/limits.js";
import { messageOf } from "../data/text.js";

/** As much of a body as can be read. With a `flaw`, it is not all that was meant. */
export interface BodyText {
  readonly text: string;
  readonly flaw?: string;
}

const UTF8 = new TextDecoder();

function encodingOf(bytes: Buffer, charset: string): string {
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "utf-16be";
  const { encoding } = new TextDecoder(charset);
  // Servers label UTF-8 as Latin-1 by default, while real Latin-1 beyond ASCII is next to never valid UTF-8.
  return encoding === "windows-1252" && isUtf8(bytes) ? "utf-8" : encoding;
}

export function decodeText(bytes: Buffer, charset = "utf-8"): BodyText {
  if (charset === "utf-8" && isUtf8(bytes)) return { text: UTF8.decode(bytes) };
  const read = (encoding: string, fatal: boolean) => {
    const decoder = new TextDecoder(encoding, { fatal });
    // In one piece, some releases of Node read windows-1252 as ISO-8859-1, and lose its € and its quotes.
    return encoding === "utf-8" ? decoder.decode(bytes) : decoder.decode(bytes, { stream: true }) + decoder.decode();
  };
  let encoding = "utf-8";
  try {
    encoding = encodingOf(bytes, charset);
    return { text: read(encoding, true) };
  } catch {
    return { text: read(encoding, false), flaw: `it is not text in ${charset}` };
  }
}

function unpack(bytes: Buffer, coding: string, isWhole: boolean): Buffer {
  const limit = { maxOutputLength: LIMITS.replyBytes };
  if (coding === "br") {
    return brotliDecompressSync(bytes, isWhole ? limit : { ...limit, finishFlush: constants.BROTLI_OPERATION_FLUSH });
  }
  return unzipSync(bytes, isWhole ? limit : { ...limit, finishFlush: constants.Z_SYNC_FLUSH });
}

/** An HTTP body's text, by its Content-Encoding and the charset of its Content-Type. */
export function bodyText(bytes: Buffer, coding: string, type: string, isWhole: boolean): BodyText {
  const charset = /;\s*charset="?([^\s";]+)/i.exec(type)?.[1];
  if (!/^(?:gzip|x-gzip|deflate|br)$/i.test(coding) || bytes.length === 0) return decodeText(bytes, charset);
  try {
    return decodeText(unpack(bytes, coding.toLowerCase(), isWhole), charset);
  } catch (error) {
    const text = isWhole ? bodyText(bytes, coding, type, false).text : "";
    return { text, flaw: `its ${coding} could not be unpacked (${messageOf(error)})` };
  }
}
