import { serve } from "./http.ts";

const NAMES = [
  "Sencha",
  "Bancha",
  "Gyokuro",
  "Hojicha",
  "Keemun",
  "Assam",
  "Ceylon",
  "Nilgiri",
  "Dong Ding",
  "Ali Shan",
  "Bai Hao",
  "Rou Gui",
];
const PER_PAGE = 4;
const PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" width="120" height="90"><rect width="120" height="90" fill="olive"/></svg>';

export const TEAS = NAMES.map((name, at) => ({
  name,
  slug: name.toLowerCase().replace(" ", "-"),
  price: `£${at + 5}.50`,
  stock: `${10 + 3 * at} tins`,
}));

function framed(title: string, content: string): string {
  return `<!doctype html><meta charset="utf-8"><title>${title}</title><link rel="stylesheet" href="/site.css">
<header class="masthead"><a href="/teas">Leaf and Kettle</a></header><main><h1>${title}</h1>${content}</main>`;
}

function listPage(number: number): string {
  const cards = TEAS.slice((number - 1) * PER_PAGE, number * PER_PAGE).map(
    ({ name, slug, price }) => `<li class="card"><img src="/pictures/${slug}.svg" alt="">
<h3 class="name"><a href="/tea/${slug}">${name}</a></h3><span class="price">${price}</span></li>`,
  );
  const next = number * PER_PAGE < TEAS.length ? `<a class="next" href="/teas?page=${number + 1}">Next ›</a>` : "";
  return framed("Teas", `<ul class="shelf">${cards.join("")}</ul><nav class="pager">${next}</nav>`);
}

/** A shop on loopback: three list pages, a page for each tea, a style sheet, pictures, and a page that a script fills. */
export async function teaSite(scope) {
  const asked: string[] = [];
  const { origin } = await serve(scope, (request, response) => {
    const { pathname, searchParams } = new URL(request.url!, "http://localhost");
    const tea = TEAS.find(({ slug }) => pathname === `/tea/${slug}`);
    const send = (type: string, body: string) => void response.setHeader("content-type", type).end(body);
    asked.push(request.url!);
    if (pathname === "/teas") return send("text/html", listPage(Number(searchParams.get("page") ?? 1)));
    if (tea) return send("text/html", framed(tea.name, `<p class="stock">${tea.stock}</p>`));
    if (pathname === "/site.css") {
      return send("text/css", ".shelf { display: flex; gap: 30px; list-style: none } h1 { color: rgb(1, 2, 3) }");
    }
    if (pathname.startsWith("/pictures/")) return send("image/svg+xml", PICTURE);
    if (pathname === "/app") {
      return send("text/html", framed("Offers", '<p id="offer"></p><script>offer.textContent = ["Half", "price"].join(" ")</script>'));
    }
    response.writeHead(404).end();
  });
  return { origin, asked };
}
