import type { RequestListener } from "node:http";
import { pathOf, TEAS, type Tea } from "./catalogue.ts";

const PAGE_SIZE = 6;
const PAGES = Math.ceil(TEAS.length / PAGE_SIZE);

const STYLE = `body { font: 16px/1.5 system-ui; max-width: 52rem; margin: 0 auto; padding: 1rem; color: #23301f }
  a { color: #2f6b2f } header a, .pager * { margin-right: 1rem } footer { margin-top: 3rem; color: #667 }
  .teas, .shelf { display: grid; grid-template-columns: repeat(3, 1fr); gap: 1rem; padding: 0; margin-bottom: 1rem; list-style: none }
  .teas > *, .shelf > * { border: 1px solid #ccd6c8; border-radius: 8px; padding: 1rem } h2 { margin: 0; font-size: 1.1rem }
  .price, .cost { font-weight: bold } th { text-align: left; padding-right: 2rem }`;

function page(title: string, main: string): string {
  return `<!DOCTYPE html>
<html lang="en">
<head><meta charset="utf-8"><title>${title} | Leaf &amp; Kettle</title><style>${STYLE}</style></head>
<body>
<header><nav><a href="/teas">Leaf &amp; Kettle</a> <a href="/feed">Endless shelf</a> <a href="/new/teas">Our new look</a></nav></header>
<main>
${main}
</main>
<footer>A shop that exists only to try selby on.</footer>
</body>
</html>`;
}

const priceOf = ({ price }: Tea): string => `£${price.toFixed(2)}`;

function card(tea: Tea): string {
  const origin = tea.origin === undefined ? "" : `<p class="origin">${tea.origin}</p>`;
  return `<li class="tea"><h2><a href="${pathOf(tea)}">${tea.name}</a></h2>${origin}<p class="price">${priceOf(tea)}</p></li>`;
}

function redesignedCard(tea: Tea): string {
  const origin = tea.origin === undefined ? "" : `<div><em class="tea-origin">${tea.origin}</em></div>`;
  return `<li class="tea"><h2><a href="${pathOf(tea)}">${tea.name}</a></h2><div><b class="cost">${priceOf(tea)}</b></div>${origin}</li>`;
}

function teasOn(number: number): readonly Tea[] {
  return TEAS.slice((number - 1) * PAGE_SIZE, number * PAGE_SIZE);
}

function listPage(number: number, cardOf: (tea: Tea) => string): string {
  const previous = number > 1 ? `<a rel="prev" href="?page=${number - 1}">Previous</a>` : "";
  const next = number < PAGES ? `<a rel="next" href="?page=${number + 1}">Next</a>` : "";
  const pager = `<nav class="pager">${previous}<span>Page ${number} of ${PAGES}</span>${next}</nav>`;
  return page("Teas", `<h1>Teas</h1>\n<ul class="teas">\n${teasOn(number).map(cardOf).join("\n")}\n</ul>\n${pager}`);
}

function teaPage(tea: Tea): string {
  const facts = { Kind: tea.kind, Water: `${tea.water} °C`, Steep: `${tea.minutes} min` };
  const rows = Object.entries(facts).map(([label, value]) => `<tr><th>${label}</th><td>${value}</td></tr>`);
  const text = `<h1>${tea.name}</h1>\n<p class="price">${priceOf(tea)}</p>\n<p class="description">${tea.notes}</p>`;
  return page(tea.name, `${text}\n<table>\n${rows.join("\n")}\n</table>`);
}

/** Empty until its script has run, and longer with each scroll. */
const FEED = `<style>.tea { min-height: 60vh }</style><ul class="teas"></ul><p id="end">Loading…</p>
<script>
  let next = 1;
  const watch = new IntersectionObserver(async ([marker]) => {
    if (!marker.isIntersecting || next > ${PAGES}) return;
    const cards = await (await fetch("/cards?page=" + next++)).text();
    document.querySelector(".teas").insertAdjacentHTML("beforeend", cards);
    if (next > ${PAGES}) marker.target.remove();
  });
  watch.observe(document.querySelector("#end"));
</script>`;

function sitemap(origin: string): string {
  const entries = TEAS.map((tea) => `<url><loc>${origin}${pathOf(tea)}</loc></url>\n`).join("");
  return `<?xml version="1.0" encoding="UTF-8"?>\n<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n${entries}</urlset>\n`;
}

function htmlAt({ pathname, searchParams }: URL): string | undefined {
  const number = Number(searchParams.get("page") ?? 1);
  if (!Number.isInteger(number) || number < 1 || number > PAGES) return undefined;
  if (pathname === "/" || pathname === "/teas") return listPage(number, card);
  if (pathname === "/new/teas") return listPage(number, redesignedCard);
  if (pathname === "/feed") return page("Endless shelf", FEED);
  if (pathname === "/cards") return teasOn(number).map(card).join("");
  const tea = TEAS.find((each) => pathOf(each) === pathname);
  return tea && teaPage(tea);
}

/** The shop of the manual: three pages of teas with a page for each, the same list after a redesign, and as a feed that a script fills. */
export const demoShop: RequestListener = (request, response) => {
  const origin = `http://127.0.0.1:${request.socket.localPort}`;
  const url = new URL(URL.canParse(request.url ?? "", origin) ? (request.url ?? "") : "/nowhere", origin);
  const send = (type: string, body: string): void => void response.setHeader("content-type", `${type}; charset=utf-8`).end(body);
  if (url.pathname === "/robots.txt") return send("text/plain", `User-agent: *\nAllow: /\nSitemap: ${origin}/sitemap.xml\n`);
  if (url.pathname === "/sitemap.xml") return send("application/xml", sitemap(origin));
  const html = htmlAt(url);
  response.statusCode = html === undefined ? 404 : 200;
  send("text/html", html ?? page("Not found", "<h1>Not found</h1>"));
};
