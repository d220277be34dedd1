import { execFileSync } from "node:child_process";
import { readdirSync, rmSync } from "node:fs";
import { basename } from "node:path";
import { build, type BuildOptions } from "esbuild";

/** Every source file with this ending is an entry point: `src/x/run.worker.ts` becomes `dist/run.worker.js`. */
function entriesEnding(ending: string): Record<string, string> {
  const files = readdirSync("src", { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(ending));
  return Object.fromEntries(files.map((file) => [basename(file, ".ts"), `src/${file}`]));
}

const common: BuildOptions = { bundle: true, format: "esm", outdir: "dist", logLevel: "warning" };

rmSync("dist", { recursive: true, force: true });
await build({
  ...common,
  entryPoints: { cli: "src/cli/main.ts", index: "src/index.ts", ...entriesEnding(".worker.ts") },
  platform: "node",
  target: "node20.19",
  splitting: true,
  mainFields: ["module", "main"],
  // These load files of their own at run time, or are large and seldom needed. The rest starts faster bundled.
  external: ["piscina", "bullmq", "ioredis", "undici", "zod", "@modelcontextprotocol/sdk"],
  banner: {
    js: 'import { createRequire as createBundleRequire } from "node:module"; const require = createBundleRequire(import.meta.url);',
  },
});
await build({
  ...common,
  entryPoints: ["main.ts", "studio.css", "index.html"].map((file) => `src/studio/client/${file}`),
  outdir: "dist/studio",
  loader: { ".html": "copy" },
  platform: "browser",
  target: "es2022",
});
if (!process.argv.includes("--no-types")) {
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "tsconfig.types.json"], { stdio: "inherit" });
}
