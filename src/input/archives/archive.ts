import { LIMITS } from "../../system/limits.ts";
import type { SizeLimit } from "../../system/read.ts";
import type { Member } from "../members.ts";

/** Where an archive's bytes come from. */
export interface ArchiveSource {
  readonly name: string;
  /** Only a regular file has one. Anything else can be opened only once. */
  readonly path?: string;
  open(): AsyncIterable<Buffer>;
}

/** Lists an archive. `limit` is that of one page. */
export type ArchiveReader = (source: ArchiveSource, limit: SizeLimit) => AsyncIterable<Member>;

/** For an archive that has to be held whole: a HAR file, or a zip file from a pipe. */
export const HELD_ARCHIVE: SizeLimit = {
  bytes: LIMITS.heldArchiveBytes,
  code: "limit-file-size",
  hint: "Record fewer requests in a HAR file. Give a zip file by its path.",
};
