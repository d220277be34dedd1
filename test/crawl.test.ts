import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync, rmSync } from "node:fs";
import type { IncomingMessage, ServerResponse } from "node:http";
import { describe, test, type TestContext } from "node:test";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { TEAS } from "../scripts/demo/catalogue.ts";
import { demoShop } from "../scripts/demo/shop.ts";
import { compile, crawl, fetchPage } from "../src/index.ts";
import { workspace } from "./support/cli.ts";
import { serve } from "./support/http.ts";
import { agent } from "./support/mcp.ts";
import { CHROMIUM } from "./support/studio.ts";

const LIST = `struct Tea type=list {
  @split-doc { css-all "li" }
  name { text }
  url { css "a"; attr "href"; fallback #null }
}
struct Page {
  teas { nested Tea }
  next_page { css ".next"; attr "href"; resolve-url; fallback #null }
}`;
const TEA = 'struct Tea { title { css "h1"; text }; maker { css "a"; attr "href"; fallback #null } }';
const SCHEMAS = { "list.kdl": LIST, "tea.kdl": TEA };
const QUICK = ["--allow-private-hosts", "--delay", "0"];
const LISTED = [...QUICK, "--schema", "list.kdl"];
const FOLLOWED = [...LISTED, "--follow", "teas[].url=tea.kdl"];

const list = (links: string[], next?: string) =>
  `<ul>${links.map((link) => `<li><a href="${link}">${link}</a></li>`).join("")}</ul>${next ? `<a class="next" href="${next}">Next</a>` : ""}`;

type Answer = string | Buffer | ((response: ServerResponse, request: IncomingMessage) => unknown);
const redirect = (location: string) => (response: ServerResponse) => response.writeHead(302, { location }).end();

/** A site of fixed pages, on which any `/tea/NAME` is a detail page. `asked` has every path but robots.txt. */
async function site(t: TestContext, pages: Record<string, Answer> | ((path: string) => Answer | undefined)) {
  const asked: string[] = [];
  const { origin } = await serve(t, (request, response) => {
    const path = request.url!;
    if (path !== "/robots.txt") asked.push(path);
    const tea = path.startsWith("/tea/") ? `<h1>${path.slice(5)}</h1>` : undefined;
    const answer = (typeof pages === "function" ? pages(path) : pages[path]) ?? tea;
    if (typeof answer === "function") answer(response, request);
    else response.writeHead(answer === undefined ? 404 : 200).end(answer);
  });
  const paths = ({ entries }) => entries.map(({ page }) => page.replace(origin, ""));
  return { origin, asked, paths };
}
const codes = ({ diagnostics }) => diagnostics.map(({ level, code }) => `${level} ${code}`);
const rows = ({ entries }) => entries.flatMap(({ data }) => data?.teas ?? []);

describe("lists and details", { concurrency: 2 }, () => {
  test("joins each record's page to its row, fetches no address twice, and keeps the row of a page that fails", async (t) => {
    const { origin, asked } = await site(t, {
      "/1": list(["/tea/a", "/gone", "/tea/a#reviews", "mailto:shop@tea.example"], "/2"),
      "/2": list(["/old-b", "/gone", "/tea/b"]),
      "/old-b": redirect("/tea/b"),
      "/tea/b": (response) => setTimeout(() => response.end("<h1>b</h1>"), 100),
    });
    const { code, stdout } = await workspace(SCHEMAS).selby("crawl", `${origin}/1`, ...FOLLOWED, "--json");
    const result = JSON.parse(stdout);
    assert.deepEqual(
      rows(result).map(({ tea, tea_error }) => tea_error?.code ?? tea?.title ?? tea),
      ["a", "http-status", "a", null, "b", "http-status", "b"],
    );
    assert.deepEqual([code, codes(result), result.pages.failed], [1, ["error http-status"], 1]);
    assert.deepEqual(asked.sort(), ["/1", "/2", "/gone", "/old-b", "/tea/a", "/tea/b"]);
  });

  test("follows a list of links, and a link in joined data, with --next under another name", async (t) => {
    const { origin } = await site(t, {
      "/1": list(["/tea/a", "/gone"], "/2"),
      "/2": list([]),
      "/tea/a": '<h1>a</h1><a href="/tea/Uji">by</a>',
    });
    const links =
      'struct P { links { css-all "li a"; attr "href" }; tea { css "ul"; text }; more { css ".next"; attr "href"; fallback #null } }';
    const folder = workspace({ ...SCHEMAS, "links.kdl": links, "maker.kdl": TEA });
    const follows = ["--follow", "links=tea.kdl", "--follow", "tea_2[].maker=maker.kdl"];
    const { entries } = await folder.json("crawl", `${origin}/1`, ...QUICK, "--schema", "links.kdl", "--next", "more", ...follows);
    assert.equal(entries.length, 2);
    assert.deepEqual(entries[0].data.tea_2, [{ title: "a", maker: "/tea/Uji", maker_2: { title: "Uji", maker: null } }, null]);
    assert.deepEqual(
      entries[0].data.tea_2_error.map((fault) => fault?.code),
      [undefined, "http-status"],
    );
  });

  test("a slip in a flag is refused before any request", async (t) => {
    const { origin, asked } = await site(t, {});
    const folder = workspace(SCHEMAS);
    for (const [flags, hint] of [
      [["--follow", "teas[].ulr=tea.kdl"], /teas\[\]\.url/],
      [["--next", "onward"], /next_page/],
      [["shop.example/teas"], /https:\/\//],
    ] as const) {
      const { code, stderr } = await folder.selby("crawl", origin, ...LISTED, ...flags);
      assert.deepEqual([code, hint.test(stderr), asked], [2, true, []], stderr);
    }
  });

  test("the entries are the same at any concurrency, whatever order the pages arrive in", async (t) => {
    const [{ program: schema }, { program: tea }] = [await compile(LIST), await compile(TEA)];
    const link = fc.nat(5).map((number) => `/${number}`);
    const detail = fc.nat(8).map((number) => (number === 0 ? "/gone" : `/tea/${number}`));
    const page = fc.tuple(fc.array(detail, { maxLength: 4 }), fc.option(link, { nil: undefined }), fc.nat(8));
    let pages: [string[], string | undefined, number][] = [];
    const { origin, asked } = await site(t, (path) => {
      const [details, next, lag] = pages[Number(path.slice(1))] ?? [];
      return details && ((response) => setTimeout(() => response.end(list(details, next)), lag));
    });
    const entriesAt = async (concurrency: number, starts: string[]) => {
      asked.length = 0;
      const options = { schema, follow: [{ path: "url", schema: tea }], concurrency, delay: 0, allowPrivateHosts: true };
      const entries: unknown[] = [];
      for await (const entry of crawl(starts, options)) entries.push(entry);
      assert.equal(new Set(asked).size, asked.length);
      return entries;
    };
    const property = fc.asyncProperty(fc.array(page, { minLength: 6 }), fc.array(link, { minLength: 1 }), async (drawn, paths) => {
      pages = drawn;
      const starts = paths.map((path) => origin + path);
      assert.deepEqual(await entriesAt(8, starts), await entriesAt(1, starts));
    });
    await fc.assert(property, { seed: 1, numRuns: 15 });
  });

  test("a sitemap index gives its sitemaps' pages, and a cut sitemap is a failure", async (t) => {
    const pages: Record<string, Answer> = {};
    const { origin, paths } = await site(t, pages);
    const urls = (...names: string[]) =>
      `<?xml version="1.0"?><!-- made --><urlset>${names.map((name) => `<url><loc> ${origin}/tea/${name} </loc><image:image><image:loc>${origin}/i.jpg</image:loc></image:image></url>`).join("")}</urlset>`;
    const maps = ["/a.xml.gz", "/index.xml", "/cut.xml", "/b.txt"];
    pages["/index.xml"] =
      `<sitemapindex>${maps.map((map) => `<sitemap><loc><![CDATA[${origin}${map}]]></loc></sitemap>`).join("")}</sitemapindex>`;
    pages["/a.xml.gz"] = gzipSync(urls("a", "b?x=1&amp;y=2", "a"));
    pages["/cut.xml"] = urls("lost").slice(0, -12);
    pages["/b.txt"] = (response) => response.setHeader("content-type", "text/plain").end(`${origin}/tea/c\r\n${origin}/tea/a\r\n`);
    const result = await workspace(SCHEMAS).json("crawl", `${origin}/index.xml`, ...QUICK, "--schema", "tea.kdl");
    assert.deepEqual([paths(result), codes(result)], [["/tea/a", "/tea/b?x=1&y=2", "/tea/c"], ["error http-body"]]);
  });
});

describe("where a list ends", { concurrency: 2 }, () => {
  const numbered = (items: (page: number) => string[]) => (path: string) =>
    /^\/\d+$/.test(path) ? list(items(Number(path.slice(1))), `/${Number(path.slice(1)) + 1}`) : undefined;
  const cases = {
    "at --max-pages": [numbered((page) => [`/tea/${page}`]), ["--max-pages", "7"], 7, "limit-pages"],
    "after 1,000 links of an endless calendar": [numbered((page) => [`/tea/${page}`]), [], 1001, "limit-pages"],
    "where the last page comes again": [numbered((page) => [`/tea/${Math.min(page, 3)}`]), [], 3, "crawl-ended"],
    "after five empty pages": [numbered((page) => (page < 3 ? [`/tea/${page}`] : [])), [], 7, "crawl-ended"],
    "at a link back": [{ "/1": list(["/a"], "/2"), "/2": list(["/b"], "/1") }, [], 2, "crawl-ended"],
  } as const;
  for (const [title, [pages, flags, count, code]] of Object.entries(cases)) {
    test(`${title}, and says so`, async (t) => {
      const { origin } = await site(t, pages);
      const result = await workspace(SCHEMAS).json("crawl", `${origin}/1`, ...LISTED, ...flags);
      const said = codes(result).filter((found) => !/page-empty|field-/.test(found));
      assert.deepEqual([result.ok, result.entries.length, said], [true, count, [`warning ${code}`]]);
    });
  }

  test("at a redirect to an earlier page, which is not fetched again", async (t) => {
    const { origin, asked, paths } = await site(t, { "/1": list(["/a"], "/2"), "/2": list(["/b"], "/3"), "/3": redirect("/1") });
    const result = await workspace(SCHEMAS).json("crawl", `${origin}/1`, ...LISTED);
    assert.deepEqual([paths(result).join(), asked.join()], ["/1,/2", "/1,/2,/3"]);
    assert.deepEqual(codes(result).at(-1), "warning crawl-ended");
  });
});

describe("manners", { concurrency: 2 }, () => {
  const ROBOTS = "User-agent: *\nDisallow: /\n\nUser-agent: selby\nDisallow: /tea/%7Esecret\nDisallow: /2\nCrawl-delay: 0.6\n";

  test("robots.txt and its Crawl-delay hold, for redirects too, unless --ignore-robots", async (t) => {
    const times: number[] = [];
    const pages = { "/robots.txt": ROBOTS, "/1": list(["/tea/a", "/tea/~secret", "/moved"], "/2"), "/moved": redirect("/tea/~secret2") };
    const { origin, asked } = await site(t, (path) => times.push(performance.now()) && { ...pages, "/2": list(["/tea/a"]) }[path]);
    const folder = workspace(SCHEMAS);
    const result = await folder.json("crawl", `${origin}/1`, ...FOLLOWED);
    assert.deepEqual([result.ok, asked, codes(result)], [true, ["/1", "/tea/a", "/moved"], Array(3).fill("warning robots-disallowed")]);
    assert.ok(times.every((time, at) => at === 0 || time - times[at - 1] >= 600));
    assert.equal((await folder.json("crawl", `${origin}/2`, ...LISTED)).error.code, "robots-disallowed");
    assert.equal((await folder.json("crawl", `${origin}/1`, ...LISTED, "--ignore-robots")).entries.length, 2);
  });

  test("a robots.txt that the server fails to give allows nothing", async (t) => {
    const { origin, asked } = await site(t, { "/robots.txt": (response) => response.writeHead(500).end() });
    assert.deepEqual([(await workspace().json("crawl", origin, ...QUICK)).error.code, asked], ["robots-unreadable", []]);
  });

  test("by default it pauses, says who it is, and refuses a private address", async (t) => {
    const seen: [number, string][] = [];
    const { origin } = await site(t, (path) => (response, { headers }) => {
      seen.push([performance.now(), headers["user-agent"]!]);
      response.end(path === "/1" ? list(["/a"], "/2") : list(["/b"]));
    });
    const folder = workspace(SCHEMAS);
    assert.deepEqual([(await folder.json("crawl", `${origin}/1`)).error.code, seen], ["url-private", []]);
    await folder.selby("crawl", `${origin}/1`, "--schema", "list.kdl", "--allow-private-hosts");
    assert.equal(seen.length, 3);
    assert.ok(seen.every(([time, agentName], at) => agentName.startsWith("selby/") && (at === 0 || time - seen[at - 1][0] >= 250)));
  });

  test("it stays on its site unless --site adds one, and the session and cookies stay with theirs", async (t) => {
    const sent: unknown[] = [];
    const note: Answer = (response, { url, headers }) => sent.push([url, headers.authorization, headers.cookie]) && response.end("<h1>x");
    const other = await site(t, { "/x": note });
    const first: Answer = (response) => response.setHeader("set-cookie", "seen=1").end(list([`${other.origin}/x`, "/away", "/own"]));
    const { origin } = await site(t, { "/1": first, "/away": redirect(`${other.origin}/tea/y`), "/own": note });
    const folder = workspace({ ...SCHEMAS, "session.json": '{"headers": {"Authorization": "key"}}' });
    const kept = await folder.json("crawl", `${origin}/1`, ...FOLLOWED);
    assert.deepEqual([kept.ok, kept.pages.skipped, other.asked], [true, 2, []]);
    sent.length = 0;
    await folder.json("crawl", `${origin}/1`, ...FOLLOWED, "--site", other.origin, "--session-file", "session.json", "--concurrency", "1");
    assert.deepEqual(sent, [
      ["/x", undefined, undefined],
      ["/own", "key", "seen=1"],
    ]);
  });

  test("a rate limit costs no row", async (t) => {
    let [windowStart, inWindow] = [0, 0];
    const links = Array.from({ length: 12 }, (_, at) => `/tea/${at}`);
    const { origin } = await site(t, (path) => {
      if (performance.now() - windowStart > 200) [windowStart, inWindow] = [performance.now(), 0];
      if (++inWindow > 1) return (response) => response.writeHead(429, { "retry-after": "0.25" }).end();
      return path === "/1" ? list(links) : undefined;
    });
    const result = await workspace(SCHEMAS).json("crawl", `${origin}/1`, ...FOLLOWED);
    assert.deepEqual([result.ok, rows(result).map(({ tea }) => `/tea/${tea.title}`)], [true, links]);
  });
});

describe("--keep", { concurrency: 2 }, () => {
  test("a killed crawl goes on without fetching what it has, and gives the same bytes", async (t) => {
    let reached = () => {};
    const stuck = new Promise<void>((resolve) => (reached = resolve));
    let isStuck = true;
    const pages = { "/1": list(["/tea/a", "/tea/b"], "/2"), "/2": list(["/tea/c", "/tea/d"], "/3"), "/3": list(["/tea/e"]) };
    const { origin, asked } = await site(t, (path) => (path === "/tea/d" && isStuck ? reached : pages[path]));
    const folder = workspace(SCHEMAS);
    const args = ["crawl", `${origin}/1`, ...FOLLOWED, "--concurrency", "1", "--keep", "kept"];
    const { child, done } = folder.start(...args);
    await stuck;
    assert.equal((await folder.json(...args)).error.code, "crawl-busy");
    child.kill("SIGKILL");
    await done;
    folder.write("kept/.journal", `${folder.read("kept/.journal")}{"version":1,"addr`);
    isStuck = false;
    const before = asked.splice(0);
    const resumed = await folder.selby(...args);
    assert.deepEqual([...before, ...asked].sort(), ["/1", "/2", "/3", ..."abcdde".split("").map((name) => `/tea/${name}`)]);
    assert.equal(resumed.stdout, (await folder.selby("crawl", `${origin}/1`, ...FOLLOWED)).stdout);
    assert.deepEqual(readdirSync(folder.path("kept/pages/list")), ["000001.html", "000002.html", "000003.html"]);
  });

  test("kept pages serve as PAGEs with their text and address, and a deleted one is fetched again", async (t) => {
    const page = Buffer.from(list(["/tea/a"], "2").replace(">/tea/a<", ">\xf7\xe0\xe9<"), "latin1");
    const first: Answer = (response) => response.setHeader("content-type", "text/html; charset=windows-1251").end(page);
    const { origin, asked } = await site(t, { "/shop/1": first, "/shop/2": list(["/tea/b"]) });
    const folder = workspace(SCHEMAS);
    const args = ["crawl", `${origin}/shop/1`, ...LISTED, "--keep", "kept"];
    const [crawled, read] = [await folder.json(...args), await folder.json("run", "list.kdl", "kept")];
    assert.equal(rows(read)[0].name, "чай");
    assert.deepEqual(
      read.entries.map(({ data }) => data),
      crawled.entries.map(({ data }) => data),
    );
    rmSync(folder.path("kept/pages/list/000002.html"));
    assert.deepEqual([(await folder.json(...args)).entries, asked], [crawled.entries, ["/shop/1", "/shop/2", "/shop/2"]]);
    const other = await site(t, {});
    assert.equal((await folder.json("crawl", other.origin, ...QUICK, "--keep", "kept")).error.code, "crawl-folder");
  });

  test("a resumed crawl has the site's cookies, but none is written down beside a session", async (t) => {
    const first: Answer = (response) => response.setHeader("set-cookie", "pass=SECRET").end(list(["/a"], "/2"));
    const second: Answer = (response, { headers }) => response.writeHead(headers.cookie === "pass=SECRET" ? 200 : 403).end(list(["/b"]));
    const { origin, asked } = await site(t, { "/1": first, "/2": second });
    const folder = workspace({ ...SCHEMAS, "session.json": "{}" });
    const args = ["crawl", `${origin}/1`, ...LISTED, "--keep"];
    await folder.json(...args, "kept", "--max-pages", "1");
    assert.deepEqual([rows(await folder.json(...args, "kept")).length, asked], [2, ["/1", "/2"]]);
    await folder.json(...args, "signed", "--session-file", "session.json");
    assert.deepEqual(readdirSync(folder.path("signed")).sort(), [".journal", "pages"]);
    assert.doesNotMatch(folder.read("signed/.journal"), /SECRET/);
  });

  test("deleting the pages brings fresh ones, behind a sitemap and a redirect too", async (t) => {
    const pages: Record<string, Answer> = { "/a": "<h1>old</h1>", "/to-a": redirect("/a") };
    const { origin } = await site(t, pages);
    const sitemap = (...paths: string[]) => `<urlset>${paths.map((path) => `<url><loc>${origin}${path}</loc></url>`).join("")}</urlset>`;
    const folder = workspace(SCHEMAS);
    const titles = async () => {
      const { entries } = await folder.json("crawl", `${origin}/map`, ...QUICK, "--schema", "tea.kdl", "--keep", "kept");
      return entries.map(({ data }) => data.title);
    };
    pages["/map"] = sitemap("/a", "/to-a");
    assert.deepEqual(await titles(), ["old"]);
    Object.assign(pages, { "/a": "<h1>new</h1>", "/map": sitemap("/to-a", "/tea/b") });
    assert.deepEqual(await titles(), ["old"]);
    rmSync(folder.path("kept/pages/list"), { recursive: true });
    assert.deepEqual(await titles(), ["new"]);
    rmSync(folder.path("kept/pages"), { recursive: true });
    assert.deepEqual(await titles(), ["new", "b"]);
  });

  test("discovered schemas are saved, and an edited one is used with no request", async (t) => {
    let requests = 0;
    const { origin } = await serve(t, (request, response) => ++requests && demoShop(request, response));
    const folder = workspace();
    const args = ["crawl", `${origin}/teas`, ...QUICK, "--follow", "teas[].url", "--keep", "kept"];
    const details = ({ entries }) => entries.flatMap(({ data }) => Object.values(data).find(Array.isArray)).map((row) => row.details);
    assert.deepEqual(
      details(await folder.json(...args)).map(({ title, kind }) => [title, kind]),
      TEAS.map(({ name, kind }) => [name, kind]),
    );
    assert.equal(requests, 1 + 3 + TEAS.length);
    folder.write("kept/details.kdl", 'struct Mine { notes { css ".description"; text } }');
    assert.deepEqual(
      details(await folder.json(...args)),
      TEAS.map(({ notes }) => ({ notes })),
    );
    assert.equal(requests, 1 + 3 + TEAS.length);
  });
});

describe("other ways in", { concurrency: 2 }, () => {
  test("infinite scroll gives the whole list", { skip: !CHROMIUM && "no Chromium on PATH" }, async (t) => {
    const { origin } = await serve(t, demoShop);
    const { stdout, stderr } = await workspace().selby("crawl", `${origin}/feed`, ...QUICK, "--scroll", "20", "--timeout", "120");
    const names = Object.values(JSON.parse(stdout).data)
      .find(Array.isArray)!
      .map(({ name, title }) => name ?? title);
    assert.deepEqual([names, /warning/.test(stderr)], [TEAS.map(({ name }) => name), false]);
  });

  test("the library stops at a signal or when its loop is left, and gives back its folder", async (t) => {
    const stop = new AbortController();
    const { origin, asked } = await site(t, { "/1": list(["/a"], "/2"), "/2": () => stop.abort(new Error("enough")) });
    const options = { schema: (await compile(LIST)).program, allowPrivateHosts: true, delay: 0, keep: workspace().path("kept") };
    for await (const entry of crawl(`${origin}/1`, options)) if ("data" in entry) break;
    assert.deepEqual(asked, ["/1"]);
    const stopped = crawl(`${origin}/1`, { ...options, signal: stop.signal });
    await stopped.next();
    await assert.rejects(stopped.next(), /enough/);
    assert.deepEqual(await fetchPage(`${origin}/tea/a`, options), { html: "<h1>a</h1>", url: `${origin}/tea/a` });
    await assert.rejects(fetchPage(origin), { code: "url-private" });
  });

  test("an agent crawls, gets the discovered schema, and saves the table", async (t) => {
    const { origin } = await serve(t, demoShop);
    const folder = workspace();
    const { call } = await agent(t, folder.dir, "--allow-private-hosts");
    const { pages, schemas } = await call("crawl", { urls: [`${origin}/teas`], output: "teas.csv" });
    assert.deepEqual([pages, schemas.length, folder.read("teas.csv").trim().split("\n").length], [3, 1, 1 + TEAS.length]);
    assert.ok((await compile(schemas[0].kdl)).program);
  });

  test("Ctrl-C leaves the old output as it was", async (t) => {
    const { origin } = await site(t, { "/1": list(["/a"], "/2"), "/2": () => child.kill("SIGINT") });
    const folder = workspace({ ...SCHEMAS, "teas.csv": "old" });
    const { child } = folder.start("crawl", `${origin}/1`, ...LISTED, "-o", "teas.csv");
    assert.deepEqual([(await once(child, "close"))[0], folder.read("teas.csv")], [130, "old"]);
  });
});
