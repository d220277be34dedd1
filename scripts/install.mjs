// Installs the development packages if they are missing. It is plain JavaScript because it runs before tsx is there.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

if (!["esbuild", "tsx", "typescript"].every((name) => existsSync(`node_modules/${name}`))) {
  // The flags undo what an enclosing `npm install -g` or `npm pack --dry-run` passes down.
  execSync("npm ci --include=dev --ignore-scripts --no-audit --no-fund --global=false --dry-run=false", { stdio: ["ignore", 2, 2] });
}
