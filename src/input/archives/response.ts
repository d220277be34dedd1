import { SelbyError } from "../../diagnostics/diagnostic.ts";
import { tooLarge, type SizeLimit } from "../../system/read.ts";
import { failed, type Member } from "../members.ts";
import { isArchive, type FileType } from "../page-types.ts";
import type { PageRef } from "../pages.ts";

/** An HTTP response that a WARC or HAR file has kept. */
export interface ArchivedResponse {
  /** Its address. */
  readonly name: string;
  readonly status: number;
  readonly type: FileType;
  readonly charset: string | undefined;
  /** Throws if the archive does not hold all of it. */
  body(): Buffer | Promise<Buffer>;
}

const NOT_MODIFIED = 304;

async function* pageIn(response: ArchivedResponse, limit: SizeLimit): AsyncGenerator<PageRef> {
  const { name, status, charset } = response;
  try {
    if (status >= 400) throw new SelbyError("http-status", `${name} was archived with status ${status}`, { file: name });
    const bytes = await response.body();
    if (bytes.length > limit.bytes) throw tooLarge(name, limit);
    // The copy frees the stream's buffer, all of which would else travel to a worker thread with each page.
    yield { kind: "bytes", name, url: /^https?:/i.test(name) ? name : undefined, bytes: new Uint8Array(bytes), charset };
  } catch (cause) {
    yield failed(name, cause);
  }
}

/** Redirects, empty answers, images, scripts and the like are no pages, and are not counted. An error page is a page that failed. */
export function memberOfResponse(response: ArchivedResponse, limit: SizeLimit): Member | undefined {
  const { name, status, type } = response;
  const hasContent = (status >= 200 && status < 300 && status !== 204) || status === NOT_MODIFIED || status >= 400;
  return hasContent && type !== "other" && !isArchive(type) ? { name, type, pages: () => pageIn(response, limit) } : undefined;
}
