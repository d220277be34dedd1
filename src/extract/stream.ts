import { SelbyError } from "../diagnostics/diagnostic.ts";
import { pageSizeLimit } from "../input/pages.ts";
import type { ResultEntry } from "../output/formats.ts";
import type { Program } from "../runtime/program.ts";
import { isRecord, type Json } from "../schema/tree.ts";
import { tooLarge } from "../system/read.ts";
import { entryOf, extractOne, failure, type ExtractOptions } from "./extract-page.ts";

/** JSON may spell one byte of a page with six, as in `\u003c`. */
const LONGEST_ESCAPE = 6;
const ROOM_FOR_KEYS = 65_536;
const LINE_FEED = 0x0a;
const SHAPE = 'Send {"html": "…", "url": "https://…", "page": "a name"} on one line. Only "html" is needed.';

/** A line that is too long is not kept, and is given as `undefined`. */
async function* linesOf(input: AsyncIterable<Buffer>, mostBytes: number): AsyncGenerator<string | undefined> {
  let [pieces, size]: [Buffer[], number] = [[], 0];
  const add = (piece: Buffer): void => {
    size += piece.length;
    if (size <= mostBytes) pieces.push(piece);
    else pieces = [];
  };
  const take = (): string | undefined => {
    const line = size <= mostBytes ? Buffer.concat(pieces).toString() : undefined;
    [pieces, size] = [[], 0];
    return line;
  };
  for await (let chunk of input) {
    for (let end = chunk.indexOf(LINE_FEED); end >= 0; end = chunk.indexOf(LINE_FEED)) {
      add(chunk.subarray(0, end));
      yield take();
      chunk = chunk.subarray(end + 1);
    }
    add(chunk);
  }
  if (size > 0) yield take();
}

function parsed(line: string): Readonly<Record<string, Json>> {
  try {
    const value = JSON.parse(line) as Json;
    return isRecord(value) ? value : {};
  } catch {
    return {};
  }
}

async function answer(program: Program, line: string | undefined, place: string, options: ExtractOptions): Promise<ResultEntry> {
  const refusal = (name: string, fault: SelbyError): ResultEntry => entryOf({ name }, failure(name, fault));
  const invalid = (problem: string): SelbyError => new SelbyError("entry-invalid", `${place} ${problem}. ${SHAPE}`);
  const limit = pageSizeLimit(options);
  if (line === undefined) return refusal(place, tooLarge(place, limit));
  const { html, url: given, page } = parsed(line.trim());
  const url = given ?? options.url;
  const name = [page, given].find((value) => typeof value === "string") ?? place;
  if (typeof html !== "string") return refusal(name, invalid('is not a JSON object with the text "html"'));
  if (url !== undefined && (typeof url !== "string" || !URL.canParse(url))) return refusal(name, invalid('has a "url" that is no address'));
  const bytes = Buffer.from(html);
  if (bytes.length > limit.bytes) return refusal(name, tooLarge(name, limit));
  return entryOf({ name, url }, await extractOne(program, { kind: "bytes", name, url, bytes, charset: "utf-8" }, options));
}

/** Answers each JSON line `{html, url?, page?}` with one entry, before it reads the next. A bad line gets an entry with an error. */
export async function* extractStream(program: Program, input: AsyncIterable<Buffer>, options: ExtractOptions): AsyncGenerator<ResultEntry> {
  let number = 0;
  for await (const line of linesOf(input, LONGEST_ESCAPE * pageSizeLimit(options).bytes + ROOM_FOR_KEYS)) {
    number++;
    if (line?.trim() !== "") yield await answer(program, line, `line ${number}`, options);
  }
}
