import { execFileSync } from "node:child_process";
import { readdirSync, rmSync } from "node:fs";
import { resolve } from "node:path";

function tsc(...args: string[]): string {
  return execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", ...args], { encoding: "utf8" });
}

/** The compiler writes a declaration file for every module that the library runs. Only those that its types lead to are kept. */
export function buildTypes(): void {
  tsc("-p", "tsconfig.types.json");
  const listed = tsc("--ignoreConfig", "--listFilesOnly", "--module", "nodenext", "dist/types/index.d.ts");
  const reached = new Set(listed.split(/\r?\n/).map((file) => resolve(file)));
  const written = readdirSync("dist/types", { recursive: true, encoding: "utf8" }).map((file) => resolve("dist/types", file));
  for (const file of written) if (file.endsWith(".d.ts") && !reached.has(file)) rmSync(file);
}
