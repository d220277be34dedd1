/*
 * Five shops that share no markup and no way of paging. Each gives its request listener, the path of its first page,
 * and the whole table that a person would copy from it.
 */
import type { RequestListener } from "node:http";

export interface Shop {
  start: string;
  answer: RequestListener;
  /** `url` is a path. */
  rows: { name: string; price: number; url: string; [column: string]: string | number | null }[];
}

const pairs = (firsts: string, seconds: string, count: number) => {
  const [a, b] = [firsts.split(","), seconds.split(",")];
  return Array.from({ length: count }, (_, at) => `${a[at % a.length]} ${b[(at * 3 + Math.floor(at / a.length)) % b.length]}`);
};
const slug = (name: string) => encodeURIComponent(name.toLowerCase().replaceAll(" ", "-"));
const cents = (at: number, least: number) => (least * 100 + ((at * 737) % 4100)) / 100;
const query = (url = "") => new URL(url, "http://shop").searchParams;
const HTML = { "content-type": "text/html; charset=utf-8" };

/** Cards in a grid, static files, relative links, and a "next" item in a list. */
function books(): Shop {
  const names = pairs(
    "The Silent,A Winter,Beyond the,My Father's,Salt and,The Last,Notes on a",
    "Harbour,Garden,River,Orchard,Lantern",
    23,
  );
  const rows = names.map((name, at) => ({
    name,
    price: cents(at, 9),
    url: `/catalogue/book_${900 - at}/index.html`,
    stock: at % 5 === 3 ? "Sold out" : "In stock",
  }));
  const card = (row: (typeof rows)[number]) => `<li class="col-xs-6 col-md-3"><article class="book">
    <div class="cover"><a href="${row.url.slice(11)}"><img src="../media/${slug(row.name)}.jpg" alt="${row.name}"></a></div>
    <h3><a href="${row.url.slice(11)}">${row.name}</a></h3>
    <div class="buy"><p class="amount">£${row.price.toFixed(2)}</p><p class="availability"><i class="icon-ok"></i> ${row.stock}</p>
    <form><button class="btn btn-primary">Add to basket</button></form></div></article></li>`;
  const genres = "Travel,Mystery,Classics,Poetry,History,Science,Music,Art,Sport,Humour,Cooking,Horror".split(",");
  const answer: RequestListener = ({ url = "" }, response) => {
    const page = Number(/^\/catalogue\/page-([123])\.html$/.exec(url)?.[1]);
    if (!page) return void response.writeHead(404).end();
    response.writeHead(200, HTML).end(`<!DOCTYPE html><html lang="en-GB"><title>All books | Foxglove Books</title>
      <header><a href="../index.html">Foxglove Books</a></header><div class="container"><div class="row">
      <aside class="sidebar col-sm-3"><ul class="nav">${genres.map((genre) => `<li><a href="genre/${slug(genre)}.html">${genre}</a>`).join("")}</ul></aside>
      <div class="col-sm-9"><h1>All books</h1><p><strong>23</strong> results</p>
      <ol class="row">${rows
        .slice(page * 8 - 8, page * 8)
        .map(card)
        .join("")}</ol>
      <ul class="pager">${page > 1 ? `<li class="previous"><a href="page-${page - 1}.html">previous</a></li>` : ""}
      <li class="current">Page ${page} of 3</li>${page < 3 ? `<li class="next"><a href="page-${page + 1}.html">next</a></li>` : ""}</ul>
      </div></div></div><footer>© Foxglove Books</footer>`);
  };
  return { start: "/catalogue/page-1.html", answer, rows };
}

/** A table inside layout tables, in Latin-1 that only the header names, with a moving window of page numbers and no "next". */
function hardware(): Shop {
  const names = pairs("Schraube,Dübel,Mutter,Flügelmutter,Öse,Scheibe,Haken", "M4,M5,M6,M8,M10,M12,M16,M20", 40);
  const rows = names.map((name, at) => ({
    name,
    price: cents(at, 1),
    url: `/artikel.php?nr=${7100 + at * 13}`,
    number: `A-${7100 + at * 13}`,
    material: ["Stahl", "Messing", "Edelstahl", null][at % 4],
  }));
  const line = (row: (typeof rows)[number], at: number) => `<TR BGCOLOR="${at % 2 ? "#eeeeee" : "#ffffff"}"><TD>${row.number}</TD>
    <TD><A HREF="${row.url.slice(1)}">${row.name}</A></TD><TD>${row.material ?? "&nbsp;"}</TD>
    <TD ALIGN=right>${row.price.toFixed(2).replace(".", ",")}&nbsp;&euro;</TD></TR>`;
  const answer: RequestListener = ({ url = "" }, response) => {
    if (!url.startsWith("/liste.php")) return void response.writeHead(404).end();
    const page = Number(query(url).get("seite") ?? 1);
    const near = [1, 2, 3, 4, 5, 6, 7].filter((number) => number === 1 || number === 7 || Math.abs(number - page) <= 1);
    const numbers = near.map((number) =>
      number === page ? `<B>${number}</B>` : `<A HREF="liste.php?gruppe=3&seite=${number}">${number}</A>`,
    );
    const html = `<HTML><HEAD><TITLE>Eisenwaren Köhler</TITLE></HEAD><BODY><TABLE WIDTH="100%"><TR>
      <TD VALIGN=top><A HREF="/">Start</A><BR><A HREF="agb.php">AGB</A><BR><A HREF="impressum.php">Impressum</A></TD>
      <TD><FONT SIZE=5><B>Befestigung</B></FONT><TABLE BORDER=1><TR><TH>Art.-Nr.</TH><TH>Bezeichnung</TH><TH>Werkstoff</TH><TH>Preis</TH></TR>
      ${rows
        .slice(page * 6 - 6, page * 6)
        .map(line)
        .join("")}</TABLE><P ALIGN=center>Seite: ${numbers.join(" | ")}</P></TD></TR></TABLE></BODY></HTML>`;
    response.writeHead(200, { "content-type": "text/html; charset=ISO-8859-1" }).end(Buffer.from(html, "latin1"));
  };
  return { start: "/liste.php?gruppe=3", answer, rows };
}

/** Utility classes, cards that are one link, sales that begin on the second page, a cursor behind an icon, and a cookie at the door. */
function clothes(): Shop {
  const names = pairs("Linen,Merino,Canvas,Corduroy,Denim,Flannel", "Shirt,Jacket,Trousers,Overshirt,Cap,Scarf,Vest", 26);
  const rows = names.map((name, at) => ({ name, price: cents(at, 30), url: `/products/${slug(name)}-${at}` }));
  const cursor = (at: number) => Buffer.from(`after:${at}`).toString("base64url");
  const tile = (row: (typeof rows)[number]) => {
    const at = rows.indexOf(row);
    const old = at > 8 && at % 4 === 2 ? `<s class="mr-2 text-gray-400">$${(row.price + 20).toFixed(2)}</s>` : "";
    return `<a href="${row.url}" class="group block"><div class="aspect-square overflow-hidden"><img class="h-full w-full" src="/cdn/${at}.webp" alt=""></div>
      <div class="mt-4 flex justify-between"><span class="text-sm font-medium">${row.name}</span>
      <div class="text-sm">${old}<span class="text-gray-900">$${row.price.toFixed(2)}</span></div></div></a>`;
  };
  const arrow = (label: string, at: number | undefined) =>
    at === undefined
      ? `<span class="p-2 opacity-40" aria-disabled="true"><svg viewBox="0 0 8 8"></svg></span>`
      : `<a class="p-2" aria-label="Go to ${label} page" href="?cursor=${cursor(at)}"><svg viewBox="0 0 8 8"></svg></a>`;
  const answer: RequestListener = ({ url = "", headers }, response) => {
    if (!url.startsWith("/collections/all")) return void response.writeHead(404).end();
    if (!headers.cookie?.includes("region=us")) {
      return void response.writeHead(302, { location: url, "set-cookie": "region=us; Path=/" }).end();
    }
    const from = Number(String(Buffer.from(query(url).get("cursor") ?? "", "base64url")).slice(6));
    response.writeHead(200, HTML).end(`<!DOCTYPE html><html lang="en"><title>Shop all – Northfold</title><div id="app">
      <nav class="flex gap-6"><a href="/">Northfold</a><a href="/collections/new">New</a><a href="/journal">Journal</a><a href="/cart">Cart (0)</a></nav>
      <main class="mx-auto max-w-7xl"><h1 class="text-3xl">Shop all</h1><p class="text-sm">Free shipping over $150.00</p>
      <div class="grid grid-cols-3 gap-8">${rows
        .slice(from, from + 9)
        .map(tile)
        .join("")}</div>
      <div class="flex justify-center">${arrow("previous", from > 0 ? from - 9 : undefined)}${arrow("next", from + 9 < 26 ? from + 9 : undefined)}</div></main>
      <footer class="border-t"><a href="/pages/returns">Returns</a> <a href="/pages/next-day">Next day delivery</a></footer></div>`);
  };
  return { start: "/collections/all", answer, rows };
}

/** Records with no wrapper, in French, with two pager links that look alike, behind a robots.txt and a rate limit. */
function wines(): Shop {
  const names = pairs("Château,Domaine,Clos,Mas,Cuvée", "Bellevue,des Ormes,Saint-Roch,du Vieux Moulin,de l'Étang,Lacombe,Montfort", 19);
  const rows = names.map((name, at) => ({
    name,
    price: cents(at, 8),
    url: `/vin/${300 + at}`,
    region: ["Bordeaux", "Loire", "Alsace", "Jura", "Languedoc", "Savoie"][at % 6],
  }));
  const entry = (row: (typeof rows)[number]) => `<dt><a href="${row.url}">${row.name}</a></dt>
    <dd>Région : <em>${row.region}</em></dd><dd class="tarif">${row.price.toFixed(2).replace(".", ",")} € <small>la bouteille</small></dd>`;
  let requests = 0;
  const answer: RequestListener = ({ url = "" }, response) => {
    if (url === "/robots.txt") return void response.end("User-agent: *\nDisallow: /panier\n");
    if (++requests === 3) return void response.writeHead(429, { "retry-after": 1 }).end();
    const from = Number(query(url).get("debut") ?? 0);
    const link = (text: string, to: number) => (to >= 0 && to < 19 ? `<a class="bouton" href="/cave?debut=${to}#liste">${text}</a>` : "");
    const pager = `<p class="suite">${link("« Précédent", from - 5)} ${link("Suivant »", from + 5)}</p>`;
    response.writeHead(200, HTML).end(`<!DOCTYPE html><html lang="fr"><title>La cave — Maison Aubert</title>
      <div id="entete"><a href="/">Maison Aubert</a> <a href="/panier">Panier</a></div>
      <div id="contenu"><h2>La cave</h2>${pager}<dl id="liste">${rows
        .slice(from, from + 5)
        .map(entry)
        .join("")}</dl>${pager}</div>
      <div id="pied">L'abus d'alcool est dangereux pour la santé.</div>`);
  };
  return { start: "/cave", answer, rows };
}

/** Hashed classes, in Japanese, a ranking beside the list, a next page that only the head names, and one record on the last page. */
function pottery(): Shop {
  const names = pairs("益子焼,信楽焼,有田焼,備前焼,萩焼,美濃焼", "湯呑,急須,飯碗,小皿,花瓶,徳利,大鉢", 21);
  const rows = names.map((name, at) => ({ name, price: 880 + ((at * 1370) % 9000), url: `/items/${52_000 + at * 7}` }));
  const yen = (price: number) => `¥${price.toLocaleString("en")}`;
  const item = (
    row: (typeof rows)[number],
  ) => `<div class="css-1x9fk2a"><div class="css-q7m3zd" style="background-image:url(/i${row.url}.jpg)"></div>
    <div class="css-8hw0pe"><p class="css-t5n1vb"><a href="${row.url}">${row.name}</a></p>
    <p class="css-k2j6rc">${yen(row.price)}<span class="css-0dl4ys">（税込）</span></p></div></div>`;
  const ranking = [rows[12], rows[3], rows[17]].map((row) => `<li><a href="${row.url}">${row.name}</a> ${yen(row.price)}</li>`).join("");
  const answer: RequestListener = ({ url = "" }, response) => {
    const match = /^\/utsuwa\/(?:page\/([23])\/)?$/.exec(url);
    if (!match) return void response.writeHead(404).end();
    const page = Number(match[1] ?? 1);
    response.writeHead(200, HTML).end(`<!DOCTYPE html><html lang="ja"><head><title>うつわ一覧｜土と火</title>
      ${page > 1 ? `<link rel="prev" href="/utsuwa/${page > 2 ? "page/2/" : ""}">` : ""}${page < 3 ? `<link rel="next" href="/utsuwa/page/${page + 1}/">` : ""}
      </head><body><div class="css-a81mwe"><div class="css-zz40pl"><a href="/">土と火</a></div><div class="css-m3b7xo"><h1>うつわ一覧</h1>
      <div class="css-v6c2ui">${rows
        .slice(page * 10 - 10, page * 10)
        .map(item)
        .join("")}</div>
      ${page < 3 ? '<button class="css-e9r5gh" type="button">もっと見る</button>' : ""}</div>
      <aside class="css-p0s8dn"><h2>人気ランキング</h2><ol>${ranking}</ol></aside></div></body></html>`);
  };
  return { start: "/utsuwa/", answer, rows };
}

export const SHOPS = { books, hardware, clothes, wines, pottery };
