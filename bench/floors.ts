// Usage: npm run bench:floors -- [ROW...] [--shared FOLDER]
// Scores the built command on the suites of real pages, and fails if a figure is past its limit in floors.json.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

type Figures = Readonly<Record<string, number | null | undefined>>;

interface Row {
  readonly suite: string;
  readonly mode?: string;
  readonly least?: Readonly<Record<string, number>>;
  readonly most?: Readonly<Record<string, number>>;
}

const root = fileURLToPath(new URL("..", import.meta.url));
const rows = new Map(Object.entries(JSON.parse(readFileSync(join(root, "bench/floors.json"), "utf8")) as Record<string, Row>));
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { shared: { type: "string", default: join(root, "../shared") } },
});
const shared = resolve(values.shared);
const names = positionals.length > 0 ? positionals : [...rows.keys()];

function score({ suite, mode }: Row): Figures {
  const args = [
    join(shared, "tools/score.mjs"),
    "--selby",
    "node dist/cli.js",
    "--json",
    ...(mode ? [mode] : []),
    join(shared, "corpus", suite),
  ];
  const output = execFileSync(process.execPath, args, { cwd: root, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
  return (JSON.parse(output) as Record<string, Figures>)[suite]!;
}

/** A figure that the scorer did not give holds no limit. */
function check({ least = {}, most = {} }: Row, figures: Figures): { text: string; holds: boolean }[] {
  return [
    ...Object.entries(least).map(([name, limit]) => ({
      text: `${name} ${figures[name]} (at least ${limit})`,
      holds: (figures[name] ?? NaN) >= limit,
    })),
    ...Object.entries(most).map(([name, limit]) => ({
      text: `${name} ${figures[name]} (at most ${limit})`,
      holds: (figures[name] ?? NaN) <= limit,
    })),
  ];
}

const unknown = names.filter((name) => !rows.has(name));
if (unknown.length > 0) throw new Error(`floors.json has no row ${unknown.join(", ")}. It has ${[...rows.keys()].join(", ")}.`);

if (existsSync(shared)) {
  for (const name of names) {
    const checks = check(rows.get(name)!, score(rows.get(name)!));
    const passed = checks.every(({ holds }) => holds);
    console.log(`${passed ? "ok    " : "FAILED"} ${name}: ${checks.map(({ text }) => text).join(", ")}`);
    if (!passed) process.exitCode = 1;
  }
} else {
  console.log(`Skipped the accuracy floors of ${names.join(", ")}: their pages are not part of the project, and ${shared} is absent.`);
}
