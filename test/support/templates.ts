const TEAS = ["Sencha", "Bancha", "Assam", "Oolong", "Matcha", "Keemun", "Darjeeling"];
const tea = (n: number) => `${TEAS[n % TEAS.length]} no. ${n}`;

function shop(path: string, title: string, content: string): string {
  return `<!doctype html><html><head><title>${title} | Leaf</title><link rel="canonical" href="https://www.leaf.example/${path}"></head><body>
<header class="masthead"><nav><a href="/">Home</a> <a href="/teas">Teas</a> <a href="/about">About</a></nav></header>
<main><h1>${title}</h1>${content}</main><footer><p>Leaf, tea merchants</p></footer></body></html>`;
}

/** A shop's detail page. Every third has an offer, and every second has reviews. */
export function product(n: number): string {
  return shop(
    `tea/${n}`,
    tea(n),
    `<div class="product"><span class="price">$${n + 3}.50</span>
${n % 3 === 0 ? `<span class="offer">Save ${n + 5}%</span>` : ""}<p class="description">Picked in week ${n} and dried slowly over charcoal.</p>
<dl><dt>Origin</dt><dd>Garden ${n}</dd><dt>Weight</dt><dd>${50 + n} g</dd></dl></div>
${n % 2 === 0 ? `<section class="reviews"><blockquote>Bought it ${n} times.</blockquote></section>` : ""}`,
  );
}

/** The same shop's list page. */
export function listing(n: number): string {
  const card = (item: number) =>
    `<li class="card"><a class="name" href="/tea/${item}">${tea(item)}</a> <span class="price">$${item + 3}.50</span></li>`;
  return shop(
    `teas/${n}`,
    `Teas, page ${n}`,
    `<ul class="teas">${Array.from({ length: 4 + (n % 5) }, (_, at) => card(n * 10 + at)).join("")}</ul>`,
  );
}

/** A page of another site, with no address. */
export function article(n: number): string {
  return `<!doctype html><title>Report ${n}</title><div id="top"><a href="/">The Courier</a></div>
<article class="story"><h1 class="headline">Harbour report ${n}</h1><p class="byline">By <a rel="author" href="/by/${n}">Writer ${n}</a></p>
<div class="text">${`<p>On day ${n} the boats came in early, ahead of the weather.</p>`.repeat(1 + (n % 4))}</div></article>`;
}
