import { unsupported } from "../../dom/formats/unsupported.ts";
import { collect, tooLarge, type SizeLimit } from "../../system/read.ts";
import { failed, faulty, type Member } from "../members.ts";
import { assetsTest, HTML_NAME, isArchive, isSystemFile, typeOfFile } from "../page-types.ts";
import type { PageRef } from "../pages.ts";
import { peek, startOf } from "../peek.ts";
import { HELD_ARCHIVE, type ArchiveSource } from "./archive.ts";
import { membersOfWarc } from "./warc.ts";
import { openZip, type ZippedFile } from "./zip-file.ts";

/** A file that every Microsoft Office or OpenDocument file holds. */
const OFFICE_PARTS = new Set(["[Content_Types].xml", "META-INF/manifest.xml"]);

async function startOfZipped(file: ZippedFile): Promise<string> {
  const stream = file.open();
  try {
    return await startOf((await peek(stream)).start);
  } finally {
    await stream.return(undefined);
  }
}

async function* pageIn(file: ZippedFile, name: string, limit: SizeLimit): AsyncGenerator<PageRef> {
  try {
    if (file.size > limit.bytes) throw tooLarge(name, limit);
    yield { kind: "bytes", name, bytes: new Uint8Array(await collect(file.open(), name, limit)) };
  } catch (cause) {
    yield failed(name, cause);
  }
}

async function* membersIn(file: ZippedFile, name: string, limit: SizeLimit): AsyncGenerator<Member> {
  try {
    const type = await typeOfFile(file.path, () => startOfZipped(file));
    if (type === "warc") yield* membersOfWarc({ name, open: () => file.open() }, limit);
    else yield { name, type: isArchive(type) ? "other" : type, pages: () => pageIn(file, name, limit) };
  } catch (cause) {
    yield faulty(name, cause);
  }
}

/** The files of a zip file, which is read like a folder. A WACZ file is a zip file whose pages are in WARC files. */
export async function* membersOfZip(source: ArchiveSource, limit: SizeLimit): AsyncGenerator<Member> {
  const zip = await openZip(source.path ?? (await collect(source.open(), source.name, HELD_ARCHIVE)), source.name);
  try {
    const paths = zip.files.map(({ path }) => path);
    if (paths.some((path) => OFFICE_PARTS.has(path))) {
      throw unsupported(source.name, "an office document", "Give a workbook of examples with --examples, and one of pages with --pages.");
    }
    const isRecording = (path: string): boolean => /^archive\/.*\.warc(\.gz)?$/.test(path);
    const isWacz = paths.includes("datapackage.json") && paths.some(isRecording);
    const isAsset = assetsTest(paths);
    for (const file of zip.files.filter(({ path }) => (isWacz ? isRecording(path) : !isSystemFile(path)))) {
      const name = `${source.name}/${file.path}`;
      if (!isAsset(file.path)) yield* membersIn(file, name, limit);
      else if (HTML_NAME.test(name)) yield { name, type: "frame", pages: () => [] };
    }
  } finally {
    zip.close();
  }
}
