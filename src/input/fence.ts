import { readdir, realpathSync, type Dirent } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import type { GlobOptions } from "tinyglobby";
import { SelbyError } from "../diagnostics/diagnostic.ts";
import { STDIN } from "../system/read.ts";
import { statOf } from "../system/stat.ts";

/** Where paths may lead when they come from somebody other than the user. All are real paths. */
export interface Fence {
  readonly folders: readonly string[];
  /** A file that stays closed even inside the folders. */
  readonly secret?: string;
}

export interface Fenced {
  readonly fence?: Fence;
}

export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

/** A path with its symbolic links followed, as far as it exists. */
export function realPath(path: string): string {
  let [known, rest] = [path, ""];
  for (; dirname(known) !== known; known = dirname(known)) {
    try {
      return join(realpathSync.native(known), rest);
    } catch {
      rest = join(basename(known), rest);
    }
  }
  return resolve(path);
}

function isSpecial(path: string): boolean {
  const stats = statOf(path);
  return stats !== undefined && !stats.isFile() && !stats.isDirectory();
}

/** Throws unless a path is within the fence, if there is one. The refusal is the same whether or not anything is there. */
export function admit(path: string, { fence }: Fenced, name: string = path): void {
  if (!fence) return;
  const refusal = (reason: string): SelbyError =>
    new SelbyError("path-outside", `${name} ${reason}`, { file: name, hint: `Name a file under ${fence.folders.join(" or ")}.` });
  if (path === STDIN) throw refusal("means standard input or output, which cannot be used here");
  // The system follows a link before it takes `..`, and Node's path functions do it the other way round.
  for (const real of [realPath(path), realPath(resolve(path))]) {
    if (!fence.folders.some((folder) => isInside(folder, real))) throw refusal("leads outside the folders that selby was given");
    if (real === fence.secret) throw refusal("is the session file");
    if (isSpecial(real)) throw refusal("is a pipe or a device");
  }
}

/** Keeps a glob's walk within the fence. Above the folders, it sees only the way down to them. */
export function fencedWalk({ fence }: Fenced): Pick<GlobOptions, "fs"> {
  if (!fence) return {};
  const isWithin = (path: string): boolean => fence.folders.some((folder) => isInside(folder, realPath(path)));
  const isOnTheWay = (path: string): boolean => fence.folders.some((folder) => isInside(realPath(path), folder));
  const list = (path: string, options: { withFileTypes: true }, done: (fault: Error | null, entries: Dirent[]) => void): void => {
    if (isWithin(path)) readdir(path, options, done);
    else if (isOnTheWay(path)) {
      readdir(path, options, (fault, entries) => done(fault, fault ? [] : entries.filter(({ name }) => isOnTheWay(join(path, name)))));
    } else process.nextTick(done, null, []);
  };
  return { fs: { readdir: list as typeof readdir } };
}
