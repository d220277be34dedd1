import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createServer, type AddressInfo } from "node:net";
import { test, type TestContext } from "node:test";
import { Redis } from "ioredis";
import { VERSION } from "../src/system/version.ts";
import { corpus, indexOf, journalLines, snapshot, until } from "./support/batch.ts";
import { workspace } from "./support/cli.ts";

const skip = spawnSync("redis-server", ["--version"]).error && "redis-server is not installed";

/** A server of the test's own, on a free port of loopback. */
async function startRedis(t: TestContext, folder: string) {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  const server = spawn("redis-server", ["--port", String(port), "--bind", "127.0.0.1", "--save", "", "--requirepass", "sesame"], {
    cwd: folder,
  });
  t.after(() => server.kill("SIGKILL"));
  let log = "";
  server.stdout.on("data", (text) => (log += text));
  await until(() => log.includes("Ready to accept"));
  return { server, url: `redis://:sesame@127.0.0.1:${port}` };
}

/** A worker in an empty folder: it can reach the pages only through the queue. */
async function startWorker(t: TestContext, url: string) {
  const worker = workspace().start("worker", "--redis", url, "--workers", "1");
  t.after(() => worker.child.kill("SIGKILL"));
  await once(worker.child.stderr, "data");
  return worker;
}

test("two workers, one killed midway, give the files of a local run", { skip }, async (t) => {
  const place = workspace({ ...corpus(100), "pages/deep.html": "<div>".repeat(1500) });
  const { url } = await startRedis(t, place.dir);
  const [doomed, survivor] = await Promise.all([startWorker(t, url), startWorker(t, url)]);
  const { done } = place.start("batch", "pages", "-o", "out", "--redis", url);
  const redis = new Redis(url);
  t.after(() => redis.disconnect());
  await until(() => journalLines(place) > 60);
  // A worker takes two jobs at once, so with more under way the frozen one holds some.
  await until(async () => {
    doomed.child.kill("SIGSTOP");
    const holdsJobs = (await redis.llen(`bull:selby-${VERSION}:active`)) > 2;
    doomed.child.kill(holdsJobs ? "SIGKILL" : "SIGCONT");
    return holdsJobs;
  });
  assert.equal((await done).code, 0);
  await place.selby("batch", "pages", "-o", "local");
  assert.deepEqual([indexOf(place).groups.length, indexOf(place).failed.length], [3, 1]);
  assert.deepEqual(snapshot(place, "out"), snapshot(place, "local"));
  survivor.child.kill("SIGTERM");
  assert.equal((await survivor.done).code, 143);
});

test("says that it waits for a worker, and goes on when one comes", { skip }, async (t) => {
  const place = workspace(corpus(1));
  const { url } = await startRedis(t, place.dir);
  const { child, done } = place.start("batch", "pages", "-o", "out", "--redis", url);
  assert.match(String(await once(child.stderr, "data")), /queue-no-worker/);
  await startWorker(t, url);
  assert.deepEqual([(await done).code, indexOf(place).groups.length], [0, 3]);
});

test("a wrong password, a lost server and an absent one end the batch, and no password is shown", { skip }, async (t) => {
  const place = workspace(corpus(1));
  const { server, url } = await startRedis(t, place.dir);
  const refused = await place.selby("batch", "pages", "-o", "out", "--redis", url.replace("sesame", "sesame2"));
  const waiting = place.start("batch", "pages", "-o", "out", "--redis", url);
  await once(waiting.child.stderr, "data");
  server.kill("SIGKILL");
  for (const { code, stderr } of [refused, await waiting.done, await place.selby("worker", "--redis", url)]) {
    assert.equal(code, 1);
    assert.match(stderr, /error\[queue-unavailable\]/);
    assert.doesNotMatch(stderr, /sesame|\n\s+at /);
  }
});
