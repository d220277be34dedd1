import { isUtf8 } from "node:buffer";
import { createReadStream, readFileSync, statSync } from "node:fs";
import { SelbyError } from "../diagnostics/diagnostic.ts";
import { decodeText } from "../dom/decode.ts";
import { formatBytes, LIMITS } from "./limits.ts";
import { reasonOf } from "./reason.ts";
import { textsRead } from "./sources.ts";

/** The argument that stands for standard input. */
export const STDIN = "-";

export interface SizeLimit {
  readonly bytes: number;
  readonly code: string;
  readonly hint?: string;
}

/** For a schema, a session file or a script. */
export const SMALL_FILE: SizeLimit = { bytes: LIMITS.schemaBytes, code: "limit-file-size" };

export function tooLarge(file: string, { bytes, code, hint }: SizeLimit): SelbyError {
  return new SelbyError(code, `${file} is larger than ${formatBytes(bytes)}`, { file, hint });
}

/** Why an argument that names no file may have been typed. */
function missingHint(file: string): string {
  if (/^[^/\\]+=/.test(file)) return "If this is an example value, put --field before it.";
  if (/^file:/i.test(file)) return "Give the file's path, without file://.";
  return /^(www\.|[\w-]+(\.[a-z]{2,})+\/)/i.test(file) ? "Check the path. A URL must start with https://." : "Check the path.";
}

export function unreadable(file: string, cause: unknown): SelbyError {
  if (cause instanceof SelbyError) return cause;
  const { code } = cause as NodeJS.ErrnoException;
  if (code === "ENOENT" || code === "ENOTDIR") {
    return new SelbyError("file-not-found", `${file} does not exist`, { file, hint: missingHint(file) });
  }
  return new SelbyError("file-unreadable", `cannot read ${file}: ${code === "EISDIR" ? "it is a folder" : reasonOf(cause)}`, { file });
}

/** Gathers a stream, and gives up as soon as it passes the limit. */
export async function collect(stream: AsyncIterable<Uint8Array>, name: string, limit: SizeLimit): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > limit.bytes) throw tooLarge(name, limit);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** A regular file's bytes. `name` is what messages call it. */
export function readFileBytes(path: string, limit: SizeLimit, name: string = path): Buffer {
  try {
    if (statSync(path).size > limit.bytes) throw tooLarge(name, limit);
    return readFileSync(path);
  } catch (cause) {
    throw unreadable(name, cause);
  }
}

let stdinTaken = false;

/** A file, a pipe or standard input, piece by piece. */
export function streamOf(path: string): AsyncIterable<Buffer> {
  if (path !== STDIN) return createReadStream(path);
  if (stdinTaken) throw new SelbyError("usage", "only one argument can be - (standard input)", { hint: "Give the others as files." });
  stdinTaken = true;
  return process.stdin;
}

/** The bytes of a file, a pipe or standard input. */
export async function readBytes(path: string, limit: SizeLimit, name: string = path): Promise<Buffer> {
  try {
    return path !== STDIN && statSync(path).isFile() ? readFileBytes(path, limit, name) : await collect(streamOf(path), name, limit);
  } catch (cause) {
    throw unreadable(name, cause);
  }
}

/** No Western word has so many accents in a row: this is Cyrillic, Greek or Chinese read as Windows-1252. */
const GARBLED = /[\xc0-\xff]{4}/;

export function textOfFile(file: string, bytes: Buffer): string {
  const text = decodeText(bytes);
  if (!isUtf8(bytes) && !bytes.includes(0) && GARBLED.test(text)) {
    throw new SelbyError("file-encoding", `${file} is not in UTF-8, and its encoding cannot be told`, {
      file,
      hint: "Save it as UTF-8 (in a spreadsheet: CSV UTF-8).",
    });
  }
  textsRead.set(file, text);
  return text;
}

export async function readText(path: string, limit: SizeLimit): Promise<string> {
  return textOfFile(path, await readBytes(path, limit));
}
