import { realpathSync, statSync } from "node:fs";
import { dirname, extname, join, relative, sep } from "node:path";

const TYPES = new Map(
  Object.entries({
    ".css": "text/css",
    ".avif": "image/avif",
    ".gif": "image/gif",
    ".ico": "image/x-icon",
    ".jpeg": "image/jpeg",
    ".jpg": "image/jpeg",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".webp": "image/webp",
    ".otf": "font/otf",
    ".ttf": "font/ttf",
    ".woff": "font/woff",
    ".woff2": "font/woff2",
  }),
);

export interface Asset {
  readonly path: string;
  readonly type: string;
}

/** The style sheet, image or font that a relative link names in a page's folder or below it. Nothing else on the disk is served. */
export function assetBeside(pageFile: string, link: string): Asset | undefined {
  if (/^([a-z][\w+.-]*:|[/\\])/i.test(link)) return undefined;
  try {
    const folder = realpathSync(dirname(pageFile));
    const path = realpathSync(join(folder, decodeURIComponent(link.replace(/[?#].*/s, ""))));
    const type = TYPES.get(extname(path).toLowerCase());
    // This turns away hidden folders, and the `..` of any path or symbolic link that leads outside.
    const isPlain = relative(folder, path)
      .split(sep)
      .every((part) => !part.startsWith(".") && !part.includes(":"));
    return type !== undefined && isPlain && statSync(path).isFile() ? { path, type } : undefined;
  } catch {
    return undefined;
  }
}
