import { counted } from "../common/words.ts";
import { error, warning } from "../diagnostics/diagnostic.ts";
import type { Report } from "../system/notices.ts";
import { unreadable } from "../system/read.ts";
import type { FileType } from "./page-types.ts";
import type { PageOptions, PageRef } from "./pages.ts";

/** A `frame` belongs to a saved page, and a `revisit` is a WARC record with no body. A `fault` is never left out. */
export type MemberType = FileType | "frame" | "revisit" | "fault";

/** A file of a folder or a zip file, or a response in a WARC or HAR file. It is read only if it is wanted. */
export interface Member {
  readonly name: string;
  readonly type: MemberType;
  pages(): AsyncIterable<PageRef> | Iterable<PageRef>;
}

/** A folder or an archive. */
export interface Collection {
  readonly name: string;
  /** A pipe cannot be listed a second time. */
  readonly isPipe?: boolean;
  members(): AsyncIterable<Member>;
}

const NOUNS: Readonly<Record<MemberType, string>> = {
  html: "HTML page",
  xml: "XML document",
  json: "JSON document",
  warc: "WARC file",
  zip: "zip file",
  har: "HAR file",
  other: "other file",
  frame: "saved frame",
  revisit: "revisit record",
  fault: "fault",
};

const CHOOSE = "To read another type of page, pass --page-type with html, xml or json.";
const HINTS: Partial<Record<MemberType, string>> = {
  html: CHOOSE,
  xml: CHOOSE,
  json: CHOOSE,
  revisit: "A revisit record has no body, because the crawler had stored the same page before. Read the archive of that earlier visit.",
};

/** What is read where there is no HTML, such as a folder of API responses. */
const SECOND_CHOICES: readonly MemberType[] = ["json", "xml", "zip", "har"];

export function failed(name: string, cause: unknown): PageRef {
  const fault = unreadable(name, cause).diagnostic;
  return { kind: "failed", name: fault.file ?? name, fault };
}

/** A member that could not be read. It fails in its turn, as a page does. */
export function faulty(name: string, cause: unknown): Member {
  return { name, type: "fault", pages: () => [failed(name, cause)] };
}

/** The members that were not read, by type. */
class LeftOut {
  readonly #types = new Map<MemberType, { count: number; first: string }>();

  add({ type, name }: Member): void {
    const { count, first } = this.#types.get(type) ?? { count: 0, first: name };
    this.#types.set(type, { count: count + 1, first });
  }

  get isEmpty(): boolean {
    return this.#types.size === 0;
  }

  get secondChoice(): MemberType | undefined {
    const count = (type: MemberType): number => this.#types.get(type)?.count ?? 0;
    return SECOND_CHOICES.filter(count).sort((a, b) => count(b) - count(a))[0];
  }

  get hint(): string {
    return [...this.#types.keys()].map((type) => HINTS[type]).find(Boolean) ?? "To read one of them, name it as a PAGE of its own.";
  }

  toString(): string {
    const parts = [...this.#types].map(([type, { count, first }]) => `${counted(count, NOUNS[type])} (${first}${count > 1 ? ", …" : ""})`);
    return parts.join(", ");
  }
}

async function* pagesOfType(collection: Collection, wanted: MemberType, leftOut: LeftOut): AsyncGenerator<PageRef, boolean> {
  let found = false;
  for await (const member of collection.members()) {
    if (member.type === wanted || member.type === "warc" || member.type === "fault") {
      found = true;
      yield* member.pages();
    } else leftOut.add(member);
  }
  return found;
}

/**
 * The pages of a folder or an archive. They are of one type, since a schema reads one type: HTML if there is any,
 * unless `pageType` says otherwise. Whatever is left out is counted in a warning.
 */
export async function* pagesOf(collection: Collection, { pageType }: PageOptions, report?: Report): AsyncGenerator<PageRef> {
  const { name } = collection;
  try {
    let leftOut = new LeftOut();
    let found = yield* pagesOfType(collection, pageType ?? "html", leftOut);
    const { secondChoice } = leftOut;
    if (!found && secondChoice && !pageType && !collection.isPipe) {
      leftOut = new LeftOut();
      found = yield* pagesOfType(collection, secondChoice, leftOut);
    }
    const details = { file: name, hint: leftOut.isEmpty ? undefined : leftOut.hint };
    if (!found) {
      const message = `${name} holds no ${pageType ? NOUNS[pageType] : "page"}${leftOut.isEmpty ? "" : `, only ${String(leftOut)}`}`;
      yield { kind: "failed", name, fault: error("no-pages", message, details) };
    } else if (!leftOut.isEmpty) {
      report?.(warning("files-left-out", `these parts of ${name} were not read: ${String(leftOut)}`, details));
    }
  } catch (cause) {
    yield failed(name, cause);
  }
}
