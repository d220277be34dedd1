// npm runs this before it packs the package, which it also does to install from a git URL.
import { execSync } from "node:child_process";

// For a git URL, npm first runs `npm install` in a temporary clone, and then this script again to pack it.
const inTemporaryClone = process.env._PACOTE_NO_PREPARE_ !== undefined;

if (inTemporaryClone && process.env.npm_config_global === "true") {
  // Under -g that first step links the clone as the global package. npm would then report success, and leave a dead link.
  console.error("npm cannot build a git URL under -g. Run this instead: npm install -g $(npm pack --silent GIT_URL)");
  process.exit(1);
}
if (!inTemporaryClone) execSync("npm run --silent build", { stdio: ["ignore", 2, 2] });
