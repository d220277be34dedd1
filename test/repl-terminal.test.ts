import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { test } from "node:test";
import { CLI, workspace } from "./support/cli.ts";

const skip =
  !/util-linux/.test(spawnSync("script", ["--version"], { encoding: "utf8" }).stdout ?? "") &&
  "no util-linux `script` to make a terminal with";

test(
  "at a terminal, Tab completes, Ctrl-C cancels a step, history lasts, and unsaved work is asked about",
  { skip, timeout: 60_000 },
  async (t) => {
    const silent = createServer(() => {});
    await once(silent.listen(0, "127.0.0.1"), "listening");
    const folder = workspace({ "a.html": "<h1>Onion tart</h1>" });
    const env = { ...process.env, XDG_STATE_HOME: folder.dir, NO_COLOR: "1", TERM: "xterm" };
    const child = spawn("script", ["-qec", `"${process.execPath}" "${CLI}" repl a.html --allow-private-hosts`, "/dev/null"], {
      cwd: folder.dir,
      env,
    });
    t.after(() => {
      child.kill();
      silent.close().closeAllConnections();
    });
    let screen = "";
    child.stdout.setEncoding("utf8").on("data", (text) => (screen += text));
    const type = async (keys: string, expected: RegExp) => {
      screen = "";
      child.stdin.write(keys);
      while (!expected.test(screen)) await once(child.stdout, "data");
    };

    await type("", /a\.html> /);
    await type("mark h1 title\r", /Onion tart[^]*a\.html> /);
    await type("why ti", /why ti/);
    await type("\t", /tle /);
    await type("\r", /in the schema[^]*a\.html> /);
    await type("oops\r", /repl-usage[^]*a\.html> /);
    await Promise.all([once(silent, "request"), type(`open http://127.0.0.1:${(silent.address() as AddressInfo).port}/\r`, /open/)]);
    await type("\x03", /Cancelled[^]*a\.html> /);
    await type("\x04", /not saved.*\[y\/N\]/);
    await type("n\r", /a\.html> /);
    await type("save s.kdl\r", /Saved s\.kdl[^]*a\.html> /);
    child.stdin.write("quit\r");
    assert.deepEqual(await once(child, "exit"), [0, null]);
    assert.match(folder.read("selby/history"), /^quit\nsave s\.kdl\nopen .*\noops\nwhy title \nmark h1 title$/);
  },
);

test("unsaved work comes back after the terminal has gone", { skip, timeout: 60_000 }, async (t) => {
  const folder = workspace({ "a.html": "<h1>Onion tart</h1>" });
  const visit = async (keys: string, expected: RegExp) => {
    const env = { ...process.env, NO_COLOR: "1", TERM: "xterm" };
    const child = spawn("script", ["-qec", `"${process.execPath}" "${CLI}" repl a.html`, "/dev/null"], { cwd: folder.dir, env });
    t.after(() => child.kill("SIGKILL"));
    let screen = "";
    child.stdout.setEncoding("utf8").on("data", (text) => (screen += text));
    while (!screen.includes("a.html> ")) await once(child.stdout, "data");
    child.stdin.write(keys);
    while (!expected.test(screen)) await once(child.stdout, "data");
    child.kill("SIGKILL");
  };
  await visit("mark h1 title\r", /Onion tart[^]*a\.html> /);
  await visit("preview\r", /draft-recovered[^]*Onion tart/);
});
