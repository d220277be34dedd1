import { spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const CLI = join(ROOT, "dist/cli.js");

const temporary = mkdtempSync(join(tmpdir(), "selby-test-"));
process.on("exit", () => rmSync(temporary, { recursive: true, force: true }));
// What selby remembers between runs stays out of the home folder.
process.env.XDG_STATE_HOME = join(temporary, "state");

export interface Result {
  code: number | null;
  stdout: string;
  stderr: string;
}

/** A temporary folder with these files, in which the built command can be run. */
export function workspace(files: Record<string, string | Uint8Array> = {}) {
  const dir = mkdtempSync(join(temporary, "case-"));
  const path = (name: string) => join(dir, name);
  const read = (name: string) => readFileSync(path(name), "utf8");
  const write = (name: string, content: string | Uint8Array) => {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), content);
  };
  for (const [name, content] of Object.entries(files)) write(name, content);

  /** Starts the command and leaves its standard input open. */
  const start = (...args: string[]) => {
    const child = spawn(process.execPath, [CLI, ...args], { cwd: dir });
    const result: Result = { code: null, stdout: "", stderr: "" };
    child.stdout.setEncoding("utf8").on("data", (text: string) => (result.stdout += text));
    child.stderr.setEncoding("utf8").on("data", (text: string) => (result.stderr += text));
    child.stdin.on("error", () => {});
    return { child, done: new Promise<Result>((resolve) => child.on("close", (code) => resolve({ ...result, code }))) };
  };
  /** Runs the command with this standard input. */
  const pipe = (input: string | Uint8Array, ...args: string[]) => {
    const { child, done } = start(...args);
    child.stdin.end(input);
    return done;
  };
  const selby = (...args: string[]) => pipe("", ...args);
  /** Runs the command with `--json`, and gives its document. */
  const json = async (...args: string[]) => JSON.parse((await selby(...args, "--json")).stdout);
  return { dir, path, read, write, start, pipe, selby, json };
}
