import { createHash } from "node:crypto";
import {
  closeSync,
  constants,
  copyFileSync,
  existsSync,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { SelbyError, warning, type Diagnostic } from "../diagnostics/diagnostic.ts";
import { reasonOf } from "../system/reason.ts";
import { statOf } from "../system/stat.ts";
import { statePath } from "../system/state.ts";
import { WholeFile } from "./write.ts";

/** What a command knows about its result and the file that it takes the place of. */
export interface Replacement {
  /** The files that the command was given. */
  readonly inputs?: readonly string[];
  /** The schema of which the result is an edited version, with all else kept. */
  readonly edited?: string;
  /** Some of the work failed, so the result may hold less than the old file. */
  readonly partial?: boolean;
  /** The result holds no value at all. */
  readonly empty?: boolean;
}

/** Files that people save or write by hand, by their names. */
const HANDMADE: readonly (readonly [name: RegExp, what: string])[] = [
  [/\.kdl$/i, "may have been edited by hand"],
  [/examples\.\w+$/i, "may hold examples"],
  [/\.(x?html?|mht(ml)?|xml|warc|wacz|har|zip)(\.gz)?$/i, "is a saved page or archive"],
];
const BLOCK = 1 << 16;

function* blocksOf(file: string): Generator<Buffer> {
  const fd = openSync(file, "r");
  try {
    const block = Buffer.alloc(BLOCK);
    for (let length = readSync(fd, block); length > 0; length = readSync(fd, block)) yield block.subarray(0, length);
  } finally {
    closeSync(fd);
  }
}

function digestOf(file: string): string {
  const hash = createHash("sha256");
  for (const block of blocksOf(file)) hash.update(block);
  return hash.digest("hex");
}

function haveSameContent(a: string, b: string): boolean {
  return statSync(a).size === statSync(b).size && digestOf(a) === digestOf(b);
}

function areOneFile(a: string, b: string): boolean {
  const [first, second] = [statOf(a), statOf(b)];
  return first !== undefined && first.dev === second?.dev && first.ino === second.ino;
}

/** Why a file looks like one that no command can make again. */
function whyHandmade(file: string): string | undefined {
  const named = HANDMADE.find(([name]) => name.test(file));
  if (named) return named[1];
  const [start = ""] = blocksOf(file);
  if (/^\s*<[!?a-z]/i.test(start.toString())) return "is a saved page";
  return /^(\(\w+\))?struct\s.*\{/m.test(start.toString()) ? "may have been edited by hand" : undefined;
}

/** selby notes the digests of the schemas and reports that it writes. Notes share 4,096 places, as a lost one costs only a copy. */
function noteFor(digest: string): string {
  return statePath("written", digest.slice(0, 3));
}

function isOwn(file: string): boolean {
  const digest = digestOf(file);
  try {
    return readFileSync(noteFor(digest), "utf8") === digest;
  } catch {
    return false;
  }
}

function noteAsOwn(file: string): void {
  const digest = digestOf(file);
  try {
    mkdirSync(dirname(noteFor(digest)), { recursive: true });
    writeFileSync(noteFor(digest), digest);
  } catch {
    // The next command to replace the file will keep a copy of it.
  }
}

function whyKept(file: string, { inputs = [], edited, partial }: Replacement): string | undefined {
  if (edited !== undefined && areOneFile(edited, file)) return undefined;
  if (inputs.some((input) => areOneFile(input, file))) return "was an input of this command";
  if (partial) return "may hold more than the new result, as some of the work failed";
  const why = whyHandmade(file);
  return why !== undefined && !isOwn(file) ? why : undefined;
}

/** Copies a file to `NAME.bak`, or to `NAME.2.bak` and so on. An earlier copy is never replaced. */
function keepCopy(file: string): string {
  for (let count = 1; ; count++) {
    const copy = count === 1 ? `${file}.bak` : `${file}.${count}.bak`;
    if (!existsSync(copy)) copyFileSync(file, copy, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE);
    if (statSync(copy).isFile() && haveSameContent(file, copy)) return copy;
  }
}

function protect(file: string, draft: string, replacement: Replacement): Diagnostic[] {
  if (!statOf(file)?.size || haveSameContent(file, draft)) return [];
  if (replacement.empty) {
    throw new SelbyError("output-kept", `no page gave a value, so ${file} was left as it is`, {
      file,
      hint: "selby health shows whether the schema still fits the pages. If the empty result is right, delete the file first.",
    });
  }
  const why = whyKept(file, replacement);
  return why === undefined ? [] : [warning("output-copied", `the old ${file} ${why}, so it was kept as ${keepCopy(file)}`, { file })];
}

/** Puts a finished result in its file's place. What stood there is first copied if it cannot be made again, and the result says so. */
export function replaceWith(result: WholeFile, replacement: Replacement = {}): Diagnostic[] {
  const { name } = result;
  try {
    const draft = result.draft();
    const diagnostics = draft === undefined ? [] : protect(name, draft, replacement);
    result.commit();
    if (draft !== undefined && replacement.edited === undefined && whyHandmade(name) !== undefined) noteAsOwn(name);
    return diagnostics;
  } catch (cause) {
    result.discard();
    if (cause instanceof SelbyError) throw cause;
    throw new SelbyError("file-unwritable", `cannot keep a copy of ${name}, so it was left as it is: ${reasonOf(cause)}`, { file: name });
  }
}

/** As `replaceWith`, for a result that is all in memory. */
export function replaceFile(path: string, content: string | Uint8Array, replacement?: Replacement): Diagnostic[] {
  const result = new WholeFile(path);
  result.write(content);
  return replaceWith(result, replacement);
}
