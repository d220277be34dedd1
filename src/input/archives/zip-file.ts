import { isUtf8 } from "node:buffer";
import { crc32 } from "node:zlib";
import yauzl, { type Entry } from "yauzl";
import { SelbyError } from "../../diagnostics/diagnostic.ts";
import { damaged, unsupported } from "../../dom/formats/unsupported.ts";
import { LIMITS } from "../../system/limits.ts";

export interface ZippedFile {
  /** Inside the zip file, with `/` between folders. It is only ever a name: nothing is written to it. */
  readonly path: string;
  /** Unpacked. Reading fails if the file turns out to be of another size. */
  readonly size: number;
  open(): AsyncGenerator<Buffer>;
}

export interface ZipFile {
  /** Sorted by path. */
  readonly files: readonly ZippedFile[];
  close(): void;
}

function pathOf({ generalPurposeBitFlag, fileNameRaw, extraFields }: Entry): string {
  // macOS writes UTF-8 names without the flag that says so.
  if (isUtf8(fileNameRaw)) return fileNameRaw.toString().replaceAll("\\", "/");
  return yauzl.getFileNameLowLevel(generalPurposeBitFlag, fileNameRaw, extraFields, false);
}

async function* contentOf(zip: yauzl.ZipFile, entry: Entry, name: string): AsyncGenerator<Buffer> {
  if (!entry.canDecodeFileData()) {
    const is = entry.isEncrypted() ? "protected by a password" : "packed with a method that selby cannot unpack";
    throw unsupported(name, is, "Unpack the zip file, and name the folder that comes out.");
  }
  let checksum = 0;
  try {
    for await (const chunk of (await zip.openReadStreamPromise(entry)) as AsyncIterable<Buffer>) {
      checksum = crc32(chunk, checksum);
      yield chunk;
    }
  } catch (cause) {
    throw damaged(name, `cannot be unpacked: ${(cause as Error).message}`);
  }
  if (checksum !== entry.crc32) throw damaged(name, "is damaged: its checksum is wrong");
}

/** Opens a zip file by its path, or from its bytes. */
export async function openZip(from: string | Buffer, name: string): Promise<ZipFile> {
  // yauzl's own decoding of names ends the listing at the first name with `../` in it.
  const options = { autoClose: false, decodeStrings: false };
  let zip: yauzl.ZipFile | undefined;
  try {
    const opened = (zip = await (typeof from === "string" ? yauzl.openPromise(from, options) : yauzl.fromBufferPromise(from, options)));
    if (opened.entryCount > LIMITS.zippedFiles) {
      const hint = "Unpack it, and name the folder that comes out.";
      throw new SelbyError("limit-zip-files", `${name} holds more than ${LIMITS.zippedFiles} files`, { file: name, hint });
    }
    const files: ZippedFile[] = [];
    for await (const entry of opened.eachEntry()) {
      const path = pathOf(entry);
      if (!path.endsWith("/")) files.push({ path, size: entry.uncompressedSize, open: () => contentOf(opened, entry, `${name}/${path}`) });
    }
    return { files: files.sort((a, b) => (a.path < b.path ? -1 : 1)), close: () => opened.close() };
  } catch (cause) {
    zip?.close();
    if (cause instanceof SelbyError || (cause as NodeJS.ErrnoException).syscall) throw cause;
    throw damaged(name, "is a zip file that is cut short or damaged");
  }
}
