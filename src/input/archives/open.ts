import { resolve } from "node:path";
import { unsupported } from "../../dom/formats/unsupported.ts";
import { streamOf, unreadable } from "../../system/read.ts";
import { pagesOf, type Collection, type Member } from "../members.ts";
import type { ArchiveFormat } from "../page-types.ts";
import { pageSizeLimit, type PageOptions, type PageRef } from "../pages.ts";
import type { ArchiveReader, ArchiveSource } from "./archive.ts";

const READERS: Readonly<Record<ArchiveFormat, () => Promise<ArchiveReader>>> = {
  warc: async () => (await import("./warc.ts")).membersOfWarc,
  zip: async () => (await import("./zip.ts")).membersOfZip,
  har: async () => (await import("./har.ts")).membersOfHar,
};

const WHICH_PAGE = `Give the URL of the page that you mean as the entry's "url". Name a file in a zip file as in pages.zip/a.html.`;

export function fileSource(path: string, name: string): ArchiveSource {
  return { name, path, open: () => streamOf(path) };
}

export function archiveOf(format: ArchiveFormat, source: ArchiveSource, options: PageOptions, isPipe = false): Collection {
  async function* members(): AsyncGenerator<Member> {
    yield* (await READERS[format]())(source, pageSizeLimit(options));
  }
  return { name: source.name, isPipe, members };
}

async function firstPage(member: Member): Promise<PageRef | undefined> {
  for await (const ref of member.pages()) return ref;
  return undefined;
}

/** A file inside a zip file, which results name as in `pages.zip/a.html`. */
export async function pageInZip(zip: string, { path, name }: { path: string; name: string }, options: PageOptions): Promise<PageRef> {
  for await (const member of archiveOf("zip", fileSource(zip, zip), options).members()) {
    const ref = resolve(member.name) === resolve(path) ? await firstPage(member) : undefined;
    if (ref) return ref;
  }
  throw unreadable(name, { code: "ENOENT" });
}

/** The page that an example means when it names an archive: the one with its address, else the only one. */
export async function pageInArchive(archive: Collection, url: string | undefined, options: PageOptions): Promise<PageRef> {
  const { name } = archive;
  for await (const member of url === undefined ? [] : archive.members()) {
    const ref = member.name === url ? await firstPage(member) : undefined;
    if (ref) return ref;
  }
  let only: PageRef | undefined;
  for await (const ref of pagesOf(archive, options)) {
    if (only) {
      throw unsupported(name, `an archive of several pages${url === undefined ? "" : `, and ${url} is not one of them`}`, WHICH_PAGE);
    }
    only = ref;
  }
  if (!only) throw unreadable(name, { code: "ENOENT" });
  return only;
}
