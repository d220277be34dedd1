// Pages of the kinds that people scrape, each in the frame that a real site puts round them.

const links = (names: string) =>
  names
    .split(" ")
    .map((name) => `<li><a href="/${name.toLowerCase()}">${name}</a></li>`)
    .join("");

export const site = (main: string, head = "") => `<!doctype html><html lang="en"><head><title>Fernhill</title>${head}</head><body>
<header class="site-header"><a class="logo" href="/"><img src="/logo.svg" alt="Fernhill"></a>
  <ul class="main-menu">${links("Kitchen Garden Lighting Storage Textiles Tools Gifts Outlet Journal Stores Help Account")}</ul>
  <a href="/cart">Basket <span class="total">£0.00</span></a></header>
<div class="layout has-sidebar">
  <div class="facets"><h3>Price</h3><ul>${[10, 25, 50, 100].map((top) => `<li><a href="?max=${top}">Under £${top}</a> <span class="count">(${top / 5})</span></li>`).join("")}</ul></div>
  <div id="page">${main}</div>
</div>
<footer><ul>${links("About Careers Press Delivery Returns Privacy Terms")}</ul><p>Phone: 01632 960 114</p></footer></body></html>`;

export const GOODS = [
  { name: "Enamel Jug", price: "£18.00", stars: 4 },
  { name: "Oak Bread Board", price: "£29.00", was: "£42.00", stars: 5, badge: "Sale" },
  { name: "Linen Tea Towel", price: "£9.50", stars: 3 },
  { name: "Copper Pan", price: "£120.00", badge: "New" },
  { name: "Salt Pig", price: "£14.00", was: "£16.00", stars: 4, badge: "Sale" },
  { name: "Pastry Brush", price: "£4.25", stars: 2 },
  { name: "Pudding Basin", price: "£11.00", stars: 5 },
  { name: "Butter Dish", price: "£16.50", stars: 4 },
];

export const slug = (name: string) => name.toLowerCase().replaceAll(" ", "-");
const amount = (price: string) => `<span class="amount"><bdi><span class="currency">£</span>${price.slice(1)}</bdi></span>`;

/** A grid in rows of four, whose reduced goods have other markup than the rest. */
export function shopGrid(goods = GOODS) {
  const cards = goods.map(
    ({ name, price, was, stars, badge }, at) => `
    <div class="col-md-3"><div class="product-card post-${4100 + at} ${was ? "on-sale" : ""}">
      <a class="product-card__media" href="/p/${slug(name)}">${badge ? `<span class="badge badge--${slug(badge)}">${badge}</span>` : ""}
        <img src="data:image/gif;base64,R0lGOD" data-src="/img/${slug(name)}.jpg" alt="${name}"></a>
      <h2 class="product-card__title"><a href="/p/${slug(name)}">${name}</a></h2>
      ${stars ? `<div class="star-rating" aria-label="Rated ${stars} out of 5"></div>` : ""}
      <span class="price">${was ? `<del>${amount(was)}</del> <ins>${amount(price)}</ins>` : amount(price)}</span>
      <button class="add">Add to basket</button></div></div>`,
  );
  const rows = Array.from(
    { length: Math.ceil(cards.length / 4) },
    (_, row) => `<div class="row">${cards.slice(4 * row, 4 * row + 4).join("")}</div>`,
  );
  return site(`<h1>Kitchen</h1><p>Made to be used every day.</p><div class="products">${rows.join("")}</div>
    <div class="pagination"><a href="?page=1">1</a> <a href="?page=2">2</a> <a rel="next" href="?page=2">›</a></div>`);
}

/** The same goods with utility classes only. */
export const utilityGrid = () =>
  site(
    `<h1 class="text-3xl font-bold">Kitchen</h1><div class="grid grid-cols-4 gap-6">${GOODS.map(
      ({ name, price, was }, at) => `
  <a href="/p/${slug(name)}" class="group block rounded-lg"><div class="aspect-square bg-gray-100"><img class="h-full w-full" src="/img/${slug(name)}.jpg"></div>
    <div class="mt-2 text-sm font-medium">${name}</div><div class="text-xs text-gray-500">${3 * at + 2} reviews</div>
    <div class="flex gap-2"><span class="font-bold ${was ? "text-red-600" : "text-gray-900"}">${price}</span>${was ? `<span class="line-through text-gray-400">${was}</span>` : ""}</div>
  </a>`,
    ).join("")}</div>`,
  );

export const HITS = [
  {
    title: "Pruning apple trees in winter",
    host: "orchard.example",
    snippet: "Cut each <em>apple</em> leader back by a third while the tree is dormant, and burn what is cankered.",
  },
  {
    title: "When to prune",
    host: "garden.example",
    snippet: "Stone fruit waits for summer, but <em>apple</em> and pear <em>trees</em> are best done before the buds swell.",
    date: "3 Feb 2024",
  },
  {
    title: "Old trees, new shape",
    host: "trees.example",
    snippet: "Spread the work over three years, or the tree answers with a thicket of water shoots.",
  },
  {
    title: "Tools for pruning",
    host: "tools.example",
    snippet: "A folding saw and clean secateurs do nearly everything that an <em>apple</em> needs.",
    date: "19 Nov 2023",
  },
  {
    title: "Espalier basics",
    host: "walls.example",
    snippet: "Tie in the <em>apple</em> laterals in August, and shorten the side shoots to three leaves.",
  },
];

export function searchResults() {
  const result = ({ title, host, snippet, date }: (typeof HITS)[number], label = "") => `
    <li class="result">${label}<h3><a href="https://${host}/${slug(title)}">${title.replace("apple", "<b>apple</b>")}</a></h3><cite>${host}</cite>
      ${date ? `<span class="result-date">${date}</span>` : ""}<p class="result-snippet">${snippet}</p></li>`;
  const advert = (title: string) =>
    result(
      { title, host: "ads.example", snippet: "Free delivery on every order this week only, while stocks last." },
      `<span class="label">Sponsored</span>`,
    );
  const hits = HITS.map((hit) => result(hit));
  return site(
    `<p>About 1,240 results</p><ol id="results">${[advert("Loppers half price"), ...hits.slice(0, 3), advert("Ladders for less"), ...hits.slice(3)].join("")}</ol>`,
  );
}

export const STOVES = [
  {
    name: "Trail Stove",
    price: "£54.00",
    was: "£69.00",
    sku: "TS-100",
    features: ["Boils a litre in four minutes", "Folds into its own pot", "Lights in wind"],
    specs: { Weight: "310 g", Fuel: "Gas", Warranty: "2 years" },
  },
  {
    name: "Hut Stove",
    price: "£210.00",
    sku: "HS-220",
    features: ["Heats a small cabin", "Takes logs of 30 cm"],
    specs: { Fuel: "Wood", Weight: "19 kg", "Flue size": "100 mm" },
  },
  {
    name: "Pocket Burner",
    price: "£12.00",
    sku: "PB-007",
    features: ["Weighs less than an egg", "No moving parts"],
    specs: { Weight: "45 g", Fuel: "Spirit", Warranty: "1 year" },
  },
];

export function productPage({ name, price, was, sku, features, specs }: (typeof STOVES)[number]) {
  const data = {
    "@type": "Product",
    name,
    sku,
    brand: { "@type": "Brand", name: "Emberline" },
    offers: { "@type": "Offer", price: Number(price.slice(1)), priceCurrency: "GBP" },
  };
  const head = `<meta name="description" content="Buy the ${name} at Fernhill."><meta property="og:image" content="https://fernhill.example/img/${slug(name)}.jpg">
    <script type="application/ld+json">${JSON.stringify({ "@graph": [{ "@type": "WebSite", name: "Fernhill" }, data] })}</script>`;
  return site(
    `<h1>${name}</h1><p class="price">${was ? `<del>${amount(was)}</del> <ins>${amount(price)}</ins>` : amount(price)}</p>
    <p class="promise">Free returns within thirty days.</p>
    <h2>Features</h2><ul>${features.map((feature) => `<li>${feature}</li>`).join("")}</ul>
    <h2>Specification</h2><table>${Object.entries(specs)
      .map(([label, value]) => `<tr><td>${label}</td><td>${value}</td></tr>`)
      .join("")}</table>
    <section><h2>You may also like</h2>${GOODS.map((good) => `<div class="tile"><a href="/p/${slug(good.name)}"><img src="/img/${slug(good.name)}.jpg">${good.name}</a><span>${good.price}</span></div>`).join("")}</section>`,
    head,
  );
}

export const PARAGRAPHS = [
  "The tenor bell went back into the tower on Tuesday, a year after a crack was found in its crown.",
  "It took three days, two chain hoists and most of the village to lift it the last twenty feet.",
  "The foundry thinks that the repair will outlast the frame, which was put in in 1887.",
  "Ringing starts again in May, and the band is looking for learners.",
];

export const article = () =>
  site(
    `<article><h1>The bell is back</h1>
  <p class="byline">By <a rel="author" href="/staff/ida">Ida Marsh</a> <time datetime="2024-03-12">12 March 2024</time></p>
  <div class="story">${PARAGRAPHS.map((text, at) => `${at === 2 ? "<h2>What comes next</h2>" : ""}<p>${text}</p>`).join("")}</div></article>
  <ol class="comments">${["Wonderful news for all of us.", "I heard it from the ridge.", "Who paid for it?"]
    .map((text, at) => `<li class="comment"><a href="/u/${at}">reader${at}</a> <time>1${at} April 2024</time><p>${text}</p></li>`)
    .join("")}</ol>`,
    `<meta property="og:type" content="article"><meta property="article:section" content="Parish">`,
  );
