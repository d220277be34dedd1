import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { build, type BuildOptions, type Metafile } from "esbuild";

/** `src/x/run.worker.ts` becomes `dist/run.worker.js`. */
function workerEntries(): Record<string, string> {
  const files = readdirSync("src", { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".worker.ts"));
  return Object.fromEntries(files.map((file) => [basename(file, ".ts"), `src/${file}`]));
}

function licenceOf(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8")) as Record<string, string>;
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  return [`${name} ${version} (${license})\n`, ...files.map((file) => readFileSync(`${folder}/${file}`, "utf8"))].join("\n");
}

/** The bundle holds copies of other packages, so their licences travel with it. */
function bundledLicences(bundles: readonly Metafile[]): string {
  const files = bundles.flatMap(({ inputs }) => Object.keys(inputs));
  const folders = files.flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []);
  return [...new Set(folders)]
    .sort()
    .map(licenceOf)
    .join(`\n${"-".repeat(80)}\n\n`);
}

const common = { bundle: true, format: "esm", logLevel: "warning", metafile: true } as const satisfies BuildOptions;

rmSync("dist", { recursive: true, force: true });
const program = await build({
  ...common,
  entryPoints: { cli: "src/cli/start.ts", index: "src/index.ts", ...workerEntries() },
  outdir: "dist",
  platform: "node",
  target: "node20.19",
  splitting: true,
  // This takes a third off the size. Names are kept and lines stay short, so a stack trace can still be read.
  minifyWhitespace: true,
  lineLimit: 200,
  mainFields: ["module", "main"],
  // The first two load files of their own at run time. The third is a native add-on that BullMQ does without.
  external: ["piscina", "playwright-core", "msgpackr-extract"],
  banner: {
    js: 'import { createRequire as createBundleRequire } from "node:module"; const require = createBundleRequire(import.meta.url);',
  },
});
// piscina loads a thread's file with require(), and Node aborts the process if a thread is ended while it requires an ES module.
for (const name of Object.keys(workerEntries())) {
  writeFileSync(`dist/${name}.cjs`, `module.exports = import("./${name}.js").then((worker) => worker.default);\n`);
}
const studio = await build({
  ...common,
  entryPoints: ["main.tsx", "studio.css", "index.html"].map((file) => `src/studio/client/${file}`),
  outdir: "dist/studio",
  loader: { ".html": "copy" },
  platform: "browser",
  target: "es2022",
});
await build({ ...common, entryPoints: ["src/fetch/render/in-page/main.ts"], outfile: "dist/in-page.js", format: "iife", target: "es2022" });
writeFileSync("dist/LICENSES.txt", bundledLicences([program.metafile, studio.metafile]));
execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "tsconfig.types.json"], { stdio: "inherit" });
