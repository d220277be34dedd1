import { build, type Metafile, type Plugin } from "esbuild";
import { entriesOf, FOR_NODE } from "./options.ts";

/** Large packages that most runs never call, by the file that holds them. The source must import them by name, not by default. */
const FILES: Readonly<Record<string, readonly string[]>> = {
  cookies: ["tough-cookie"],
  encodings: ["chardet", "encoding-sniffer", "@exodus/bytes/encoding.js", "@exodus/bytes/whatwg.js"],
  kdljs: ["kdljs"],
  markdown: ["hast-util-to-mdast", "mdast-util-gfm", "mdast-util-to-markdown"],
  queue: ["bullmq", "ioredis"],
  xml: ["htmlparser2"],
  zod: ["zod", ...["server/mcp", "server/stdio", "types"].map((module) => `@modelcontextprotocol/sdk/${module}.js`)],
};

const FILE_OF = new Map(Object.entries(FILES).flatMap(([file, modules]) => modules.map((module) => [module, file])));

/** Puts a stand-in for each of these packages into the bundle. It loads the real one when an export is first read. */
export const lazyPackages: Plugin = {
  name: "lazy-packages",
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\/packages\//, namespace: "lazy" }, () => ({ external: true }));
    bundler.onResolve({ filter: /^[^.]/ }, ({ path }) => (FILE_OF.has(path) ? { path, namespace: "lazy" } : undefined));
    bundler.onLoad({ filter: /^/, namespace: "lazy" }, async ({ path }) => ({
      contents: `let loaded;
        const load = () => (loaded ??= require("./packages/${FILE_OF.get(path)}.cjs")["${path}"]());
        for (const name of ${JSON.stringify(Object.keys((await import(path)) as object))}) {
          Object.defineProperty(exports, name, { get: () => load()[name] });
        }`,
    }));
  },
};

export function buildLazyPackages(): Promise<Metafile[]> {
  return Promise.all(
    Object.entries(FILES).map(async ([file, modules]) => {
      const stdin = entriesOf(modules.map((module) => [module, module]));
      return (await build({ ...FOR_NODE, stdin, outfile: `dist/packages/${file}.cjs` })).metafile;
    }),
  );
}
