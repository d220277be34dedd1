// npm runs this before it packs the package, which it also does to install from a git URL or a folder.
import { execSync } from "node:child_process";
import { setPrepare } from "./prepare-switch.mjs";

// For a git URL, npm first runs `npm install` in a temporary clone, and then this script again to pack it.
const inTemporaryClone = process.env._PACOTE_NO_PREPARE_ !== undefined;

if (inTemporaryClone && process.env.npm_config_global === "true") {
  // Before npm 12, that first step links the clone as the global package. npm would then report success, and leave a dead link.
  console.error("This npm cannot build a git URL under -g. Run this instead: npm pack GIT_URL && npm install -g ./selby-*.tgz");
  process.exit(1);
}
if (!inTemporaryClone) {
  execSync("npm run --silent build", { stdio: ["ignore", 2, 2] });
  if (process.env.npm_command === "pack") setPrepare(false);
}
