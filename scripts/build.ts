import { execFileSync } from "node:child_process";
import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename } from "node:path";
import { build } from "esbuild";
import { buildLazyPackages, lazyPackages } from "./build/lazy-packages.ts";
import { bundledLicences } from "./build/licences.ts";
import { BUNDLED, entriesOf, FOR_NODE } from "./build/options.ts";

function node(...args: string[]): void {
  execFileSync(process.execPath, args, { stdio: "pipe" });
}

const workers = readdirSync("src", { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith(".worker.ts"))
  .sort()
  .map((file) => [basename(file, ".ts"), `./src/${file}`] as const);

rmSync("dist", { recursive: true, force: true });

// All of selby is one script, in which a module runs only when it is first imported.
const stdin = entriesOf([["cli", "./src/cli/start.ts"], ["library", "./src/index.ts"], ...workers]);
const program = await build({ ...FOR_NODE, stdin, outfile: "dist/selby.cjs", plugins: [lazyPackages] });
const packages = await buildLazyPackages();
await build({ ...FOR_NODE, entryPoints: ["src/system/bundle.ts"], outfile: "dist/load.cjs" });

// The files that Node is given only call their entry point in that script.
const { entries } = createRequire(import.meta.url)("../dist/load.cjs") as { entries: { library(): object } };
const loading = 'import { createRequire } from "node:module";\nconst { entries } = createRequire(import.meta.url)("./load.cjs");\n';
writeFileSync("dist/cli.js", `#!/usr/bin/env node\n${loading}entries.cli();\n`, { mode: 0o755 });
writeFileSync("dist/index.js", `${loading}export const { ${Object.keys(entries.library()).join(", ")} } = entries.library();\n`);
for (const [name] of workers) writeFileSync(`dist/${name}.cjs`, `module.exports = require("./load.cjs").entries["${name}"]().default;\n`);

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
execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "tsconfig.types.json"], { stdio: "inherit" });
node("scripts/build/warm-up.mjs");
