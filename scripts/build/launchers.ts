import { writeFileSync } from "node:fs";
import { COMMANDS } from "../../src/cli/commands/index.ts";
import * as library from "../../src/index.ts";

const LOADING = 'import { createRequire } from "node:module";\nconst { loadBundle } = createRequire(import.meta.url)("./load.cjs");\n';

/** Writes the files that Node is given. Each only calls its entry point in a script. */
export function writeLaunchers(workers: readonly string[]): void {
  const isolated = JSON.stringify(COMMANDS.filter((command) => command.isolated).map(({ name }) => name));
  const command = `loadBundle(${isolated}.includes(process.argv[2]) ? "front.cjs" : "selby.cjs").entries.cli();\n`;
  writeFileSync("dist/cli.js", `#!/usr/bin/env node\n${LOADING}${command}`, { mode: 0o755 });
  const exported = Object.keys(library).join(", ");
  // A plain import, which a user's bundler can follow.
  writeFileSync("dist/index.js", `import entries from "./selby.cjs";\nexport const { ${exported} } = entries.library();\n`);
  for (const name of workers) {
    // Under `node --import`, a module must export something, and only a pool's thread has a function to give.
    const loaded = `require("./load.cjs").loadBundle("selby.cjs").entries["${name}"]()`;
    writeFileSync(`dist/${name}.cjs`, `module.exports = ${loaded}.default ?? {};\n`);
  }
}
