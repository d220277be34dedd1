import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createServer as createTlsServer } from "node:tls";
import { createServer, type AddressInfo } from "node:net";
import { test, type TestContext } from "node:test";
import { Redis } from "ioredis";
import { VERSION } from "../src/system/version.ts";
import { corpus, indexOf, journalLines, snapshot, until } from "./support/batch.ts";
import { workspace } from "./support/cli.ts";
import { product } from "./support/templates.ts";

const skip = spawnSync("redis-server", ["--version"]).error && "redis-server is not installed";

async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

/** A server of the test's own, on a free port of loopback. */
async function startRedis(t: TestContext, folder: string, ...flags: string[]) {
  const port = await freePort();
  const server = spawn("redis-server", ["--port", String(port), "--bind", "127.0.0.1", "--save", "", "--requirepass", "sesame", ...flags], {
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
  assert.equal((await done).code, 1);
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

function inspector(t: TestContext, url: string) {
  const redis = new Redis(url).on("error", () => {});
  t.after(() => redis.disconnect());
  /** The keys that belong to one job or one batch. */
  const leftovers = async () => (await redis.keys("*")).filter((key) => /[\da-f]{8}-[\da-f]{4}-/.test(key));
  return { redis, leftovers, waiting: () => redis.llen(`bull:selby-${VERSION}:wait`) };
}

test("a server that may evict keys, and a cluster, are refused with the reason", { skip }, async (t) => {
  for (const [reason, ...flags] of [
    ["noeviction", "--maxmemory-policy", "allkeys-lru"],
    ["cluster", "--cluster-enabled", "yes", "--cluster-port", String(await freePort())],
  ]) {
    const place = workspace(corpus(1));
    const { url } = await startRedis(t, place.dir, ...flags);
    for (const command of [["batch", "pages", "-o", "out"], ["worker"]]) {
      const { error } = await place.json(...command, "--redis", url);
      assert.deepEqual([error.code, error.message.includes(reason)], ["queue-unavailable", true]);
    }
  }
});

test("rediss:// sends the server's name", async (t) => {
  const names: string[] = [];
  const server = createTlsServer({ SNICallback: (name, done) => (names.push(name), done(new Error("no certificate"))) }).listen(
    0,
    "localhost",
  );
  await once(server, "listening");
  t.after(() => server.close());
  const { error } = await workspace().json("worker", "--redis", `rediss://localhost:${(server.address() as AddressInfo).port}`);
  assert.deepEqual([error.code, names[0]], ["queue-unavailable", "localhost"]);
});

test("a connection that the server closes for being idle is no loss, and a finished batch leaves nothing behind", { skip }, async (t) => {
  const place = workspace();
  const { url } = await startRedis(t, place.dir, "--timeout", "1");
  const { redis, leftovers } = inspector(t, url);
  const { child, done } = place.start("batch", "-", "-o", "out", "--redis", url);
  await once(child.stderr, "data");
  const connections = async () => /total_connections_received:(\d+)/.exec(await redis.info("stats"))![1];
  const before = await connections();
  await until(async () => (await connections()) !== before);
  await startWorker(t, url);
  child.stdin.end(product(1));
  assert.deepEqual([(await done).code, indexOf(place).groups.length], [0, 1]);
  await until(async () => (await leftovers()).length === 0);
  assert.doesNotMatch(JSON.stringify(await redis.xrange(`bull:selby-${VERSION}:events`, "-", "+")), /Bancha/);
});

test("an interrupted batch takes its jobs out, and the pages of a killed one expire", { skip }, async (t) => {
  const place = workspace(corpus(1));
  const { url } = await startRedis(t, place.dir);
  const { redis, leftovers, waiting } = inspector(t, url);
  const stopBy = async (signal: NodeJS.Signals) => {
    const { child, done } = place.start("batch", "pages", "-o", "out", "--redis", url);
    await until(async () => (await waiting()) === 6);
    child.kill(signal);
    return (await done).code;
  };
  assert.deepEqual([await stopBy("SIGINT"), await leftovers(), await waiting()], [130, [], 0]);
  await stopBy("SIGKILL");
  const lives = await Promise.all((await redis.keys("*:job:*")).map((key) => redis.ttl(key)));
  assert.deepEqual(
    lives.map((seconds) => seconds > 0),
    Array(6).fill(true),
  );
});

test(
  "a batch outlasts FLUSHALL, finds the replies that came while it was paused, and says when its last worker dies",
  { skip },
  async (t) => {
    const place = workspace(corpus(1));
    const { url } = await startRedis(t, place.dir);
    const { redis, waiting } = inspector(t, url);
    const { child, done } = place.start("batch", "pages", "-o", "out", "--redis", url);
    t.after(() => child.kill("SIGKILL"));
    await until(async () => (await waiting()) === 6);
    await redis.flushall();
    await until(async () => (await waiting()) === 6);
    child.kill("SIGSTOP");
    const worker = await startWorker(t, url);
    await until(async () => (await redis.keys("*:job:*")).length === 0);
    worker.child.kill("SIGKILL");
    // Another batch's work would push this one's events out of the stream.
    await redis.del(`bull:selby-${VERSION}:events`);
    child.kill("SIGCONT");
    assert.match(String(await once(child.stderr, "data")), /queue-no-worker/);
    await startWorker(t, url);
    assert.deepEqual([(await done).code, indexOf(place).groups.length], [0, 3]);
  },
);
