import { SelbyError } from "../../diagnostics/diagnostic.ts";

interface Format {
  /** Matches the start of the file, with one character for each byte. */
  readonly start: RegExp;
  readonly is: string;
  readonly hint: string;
}

const SAVE_AS_HTML = "Open the page in a browser and save it as HTML.";
const UNPACK = "Unpack it, and name the files or the folder that come out.";
const NAME_THE_FILE = "Save it as a file, and give its path as a PAGE. In the library, use readPages.";

/** What people mistake for a page. Parsed as HTML, each would give merged or garbled values. */
const BINARY_FORMATS: readonly Format[] = [
  { start: /^bplist00/, is: "a Safari web archive", hint: 'In Safari, choose the format "Page Source" when you save.' },
  { start: /^%PDF-/, is: "a PDF file", hint: SAVE_AS_HTML },
  { start: /^PK\x03\x04/, is: "a zip file, not one page", hint: NAME_THE_FILE },
  { start: /^WARC\/\d/, is: "a WARC file, not one page", hint: NAME_THE_FILE },
  { start: /^\x1f\x8b/, is: "packed with gzip", hint: UNPACK },
  { start: /^.{257}ustar/s, is: "a tar archive", hint: UNPACK },
  { start: /^(\x28\xb5\x2f\xfd|\x5d\x2a\x4d\x18)/, is: "packed with Zstandard", hint: "Unpack it with zstd -d." },
  { start: /^(BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a)/, is: "packed with bzip2, xz, 7-Zip or RAR", hint: UNPACK },
  { start: /^(\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP)/s, is: "an image", hint: SAVE_AS_HTML },
  { start: /^\{\\rtf/, is: "a rich text file", hint: "Save it as plain text or as HTML." },
];

/** How a browser's view of a page's source starts, once it is saved. */
const SOURCE_VIEW = /<td class="line-number" value="1"><\/td><td class="line-content">|<body id="viewsource"/;
/** Text files of other kinds. One that holds markup is a page, whatever its name. */
const TEXT_FILE = /\.([ct]sv|txt|md|kdl|css|ya?ml)$/i;
const TEXT_FILE_HINT = "Give a list of pages with --pages, and examples with --examples.";

/** How much of a file's start tells its format. */
export const START_LENGTH = 2048;

export function unsupported(name: string, is: string, hint: string): SelbyError {
  return new SelbyError("page-unsupported", `${name} is ${is}`, { file: name, hint });
}

export function damaged(name: string, problem: string): SelbyError {
  return new SelbyError("page-damaged", `${name} ${problem}`, { file: name, hint: "Save or download it again." });
}

/** Whether a text starts with control characters that no text file has, and not with a tag. */
export function isBinary(text: string): boolean {
  const start = text.slice(0, START_LENGTH);
  return /[\0-\x08\x0e-\x19\x1c-\x1f]/.test(start) && !/^\s*<[!?a-z]/i.test(start);
}

/** Throws `page-unsupported` for a file of a format that is known by its first bytes. */
export function refuseBinaryFormats(bytes: Buffer, name: string): void {
  const start = bytes.toString("latin1", 0, START_LENGTH);
  const format = BINARY_FORMATS.find((candidate) => candidate.start.test(start));
  if (format) throw unsupported(name, format.is, format.hint);
}

/** Throws `page-unsupported` for a text that the HTML parser would take, although it is not the page that the user means. */
export function refuseOtherTexts(text: string, name: string): void {
  if (SOURCE_VIEW.test(text.slice(0, START_LENGTH))) {
    throw unsupported(name, "a browser's view of a page's source, not the page itself", "Save the page, not its view-source: tab.");
  }
  if (TEXT_FILE.test(name) && !/<[a-z!/]/i.test(text)) throw unsupported(name, "a text file with no markup", TEXT_FILE_HINT);
}
