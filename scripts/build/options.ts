import type { BuildOptions } from "esbuild";

export const BUNDLED = { bundle: true, logLevel: "warning", metafile: true } as const satisfies BuildOptions;

/** CommonJS, because Node keeps compiled code only for scripts, and aborts if a thread is ended while it requires an ES module. */
export const FOR_NODE = {
  ...BUNDLED,
  format: "cjs",
  platform: "node",
  target: "node20.19",
  supported: { "dynamic-import": false },
  define: { "import.meta.url": "__filename", "import.meta.filename": "__filename" },
  // The sources are ES modules, which are strict.
  banner: { js: '"use strict";' },
  // This takes a third off the size. Names are kept and lines stay short, so a stack trace can still be read.
  minifyWhitespace: true,
  lineLimit: 200,
  mainFields: ["module", "main"],
  // The first two load files of their own at run time. The third is a native add-on that BullMQ does without.
  external: ["piscina", "playwright-core", "msgpackr-extract"],
} as const satisfies BuildOptions;

/** Source text for a bundle that exports a function for each module, which runs that module when it is first called. */
export function entriesOf(modules: readonly (readonly [name: string, path: string])[]): BuildOptions["stdin"] {
  const lines = modules.map(([name, path]) => `exports[${JSON.stringify(name)}] = () => require(${JSON.stringify(path)});`);
  return { contents: lines.join("\n"), resolveDir: "." };
}
