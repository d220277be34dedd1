import { statSync, type Stats } from "node:fs";

/** Gives nothing for a path that cannot be looked at, whatever the reason: reading it will tell. */
export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

export function isFolder(path: string): boolean {
  return statOf(path)?.isDirectory() ?? false;
}

/** A path that was written on Windows, with backslashes between its folders, works everywhere. */
export function pathAsMeant(path: string): string {
  return path.includes("\\") && !statOf(path) ? path.replaceAll("\\", "/") : path;
}
