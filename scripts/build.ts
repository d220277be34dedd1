import { execFileSync } from "node:child_process";
import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { build } from "esbuild";
import { writeLaunchers } from "./build/launchers.ts";
import { buildLazyPackages, lazyPackages } from "./build/lazy-packages.ts";
import { bundledLicences } from "./build/licences.ts";
import { BUNDLED, entriesOf, FOR_NODE } from "./build/options.ts";
import { buildTypes } from "./build/types.ts";

function warmUp(bundle: string, ...command: string[]): void {
  execFileSync(process.execPath, ["scripts/build/warm-up.mjs", bundle, ...command], { stdio: "pipe" });
}

const workers = readdirSync("src", { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith(".worker.ts"))
  .sort()
  .map((file) => [basename(file, ".ts"), `./src/${file}`] as const);

rmSync("dist", { recursive: true, force: true });

// All of selby is one script, in which a module runs only when it is first imported.
const cli = ["cli", "./src/cli/start.ts"] as const;
const stdin = entriesOf([cli, ["library", "./src/index.ts"], ...workers]);
const program = await build({ ...FOR_NODE, stdin, outfile: "dist/selby.cjs", plugins: [lazyPackages] });
const packages = await buildLazyPackages();
// An isolated command does its work on a thread, so its main thread loads a small script that has no actions.
await build({ ...FOR_NODE, stdin: entriesOf([cli]), outfile: "dist/front.cjs", external: ["../actions/*"] });
await build({ ...FOR_NODE, entryPoints: ["src/system/bundle.ts"], outfile: "dist/load.cjs" });
writeLaunchers(workers.map(([name]) => name));

const studio = await build({
  ...BUNDLED,
  entryPoints: ["main.tsx", "studio.css", "index.html"].map((file) => `src/studio/client/${file}`),
  outdir: "dist/studio",
  loader: { ".html": "copy" },
  format: "esm",
  platform: "browser",
  target: "es2022",
});
await build({
  ...BUNDLED,
  entryPoints: ["src/fetch/render/in-page/main.ts"],
  outfile: "dist/in-page.js",
  format: "iife",
  target: "es2022",
});
writeFileSync("dist/LICENSES.txt", bundledLicences([program.metafile, ...packages, studio.metafile]));
buildTypes();
warmUp("selby.cjs", "run", "bench/speed.kdl", "corpus/recipe-page/pages");
// A real `infer` would change V8's flags, and with them the mark by which V8 knows its own code.
warmUp("front.cjs", "infer", "--help");
