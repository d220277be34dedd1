// npm warns whoever installs a tarball that has a `prepare` script, although it never runs that script there.
// So the script has another name while the package is packed. Run with `on`, this file gives it its name back.
import { readFileSync, writeFileSync } from "node:fs";

const [ON, OFF] = ['"prepare":', '"prepare:off":'];

export function setPrepare(on) {
  const text = readFileSync("package.json", "utf8");
  const [from, to] = on ? [OFF, ON] : [ON, OFF];
  if (text.includes(from)) writeFileSync("package.json", text.replace(from, to));
}

if (process.argv[2] === "on") setPrepare(true);
