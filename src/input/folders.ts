import { readdir, type Dirent } from "node:fs";
import { isAbsolute, relative } from "node:path";
import { admit, fencedWalk, type Fenced } from "./fence.ts";
import { faulty, type Collection, type Member } from "./members.ts";
import { assetsTest, HTML_NAME, isSystemFile, typeOfFile, type FileType } from "./page-types.ts";
import { startOfFile } from "./peek.ts";
import { unreadable } from "../system/read.ts";

/** Paths, each with the reason why it cannot be listed if it is a folder that is closed to us. */
type Found = Map<string, Error | undefined>;

/** Runs a glob. The library passes over a folder that it may not read, so its `readdir` is watched. */
async function walk(pattern: string, options: { cwd?: string; dot?: boolean; onlyFiles?: boolean }, fenced: Fenced): Promise<Found> {
  const { glob } = await import("tinyglobby");
  const absolute = isAbsolute(pattern);
  const closed: [string, Error | undefined][] = [];
  const list = fencedWalk(fenced).fs?.readdir ?? readdir;
  const watched = (path: string, how: { withFileTypes: true }, done: (fault: Error | null, entries: Dirent[]) => void): void =>
    list(path, how, (fault, entries) => {
      const name = absolute ? path : relative(options.cwd ?? ".", path).replaceAll("\\", "/");
      if (fault && fault.code !== "ENOENT" && fault.code !== "ENOTDIR") closed.push([name, fault]);
      done(fault, entries);
    });
  const paths = await glob(pattern, { ...options, absolute, expandDirectories: false, fs: { readdir: watched as typeof readdir } });
  const found = [...paths.map((path): [string, undefined] => [path, undefined]), ...closed];
  return new Map(found.filter(([path]) => !isSystemFile(path)).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** Everything below a folder, sorted, with the folder in front as it was given. */
async function walkFolder(folder: string, fenced: Fenced): Promise<Found> {
  const prefix = /[/\\]$/.test(folder) ? folder : `${folder}/`;
  const found = await walk("**", { cwd: folder, dot: true }, fenced);
  return new Map([...found].map(([path, fault]) => [path === "" ? folder : prefix + path, fault]));
}

/** The files and folders that match a glob, sorted. A folder's name ends in `/`. */
export async function pathsMatching(pattern: string, fenced: Fenced): Promise<Found> {
  const found = await walk(pattern, { onlyFiles: false }, fenced);
  // In a glob a backslash escapes the next character, but on Windows people write it between folders.
  return found.size === 0 && pattern.includes("\\") ? walk(pattern.replaceAll("\\", "/"), { onlyFiles: false }, fenced) : found;
}

/** The files below a folder whose names fit. Throws if a part of it cannot be listed. */
export async function filesIn(folder: string, names: RegExp, fenced: Fenced = {}): Promise<string[]> {
  const found = await walkFolder(folder, fenced);
  for (const [path, fault] of found) if (fault) throw unreadable(path, fault);
  return [...found.keys()].filter((path) => names.test(path));
}

/** A folder's files, each of the type that its name or its start shows. `pagesIn` reads one of them. */
export function folderOf(
  folder: string,
  fenced: Fenced,
  pagesIn: (path: string, type: FileType) => ReturnType<Member["pages"]>,
): Collection {
  const readStart = (path: string): Promise<string> => {
    admit(path, fenced);
    return startOfFile(path);
  };
  const memberAt = async (path: string): Promise<Member> => {
    try {
      const type = await typeOfFile(path, () => readStart(path));
      return { name: path, type, pages: () => pagesIn(path, type) };
    } catch (cause) {
      const isBarred = (cause as { code?: string }).code === "path-outside";
      return isBarred ? { name: path, type: "other", pages: () => [] } : faulty(path, cause);
    }
  };
  async function* members(): AsyncGenerator<Member> {
    const found = await walkFolder(folder, fenced);
    const isAsset = assetsTest([...found.keys()]);
    for (const [path, fault] of found) {
      if (fault) yield faulty(path, fault);
      else if (!isAsset(path)) yield await memberAt(path);
      else if (HTML_NAME.test(path)) yield { name: path, type: "frame", pages: () => [] };
    }
  }
  return { name: folder, members };
}
