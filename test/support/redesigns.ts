/** Three small sites, each before and after a redesign. */

const frame = (title: string, content: string) => `<!doctype html><html><head><title>${title}</title></head><body>
<header class="masthead"><nav class="site-menu"><a href="/">Home</a> <a href="/about">About us</a> <a href="/help">Help</a></nav></header>
<main>${content}</main>
<footer class="colophon"><p class="small-print">Prices include tax. Delivery from £3.50.</p></footer></body></html>`;

const newFrame = (title: string, content: string) => `<!doctype html><html><head><title>${title}</title></head><body>
<div class="TopBar"><nav class="TopBar-links"><ul><li><a href="/">Home</a></li><li><a href="/about">About us</a></li><li><a href="/help">Help</a></li></ul></nav></div>
<main>${content}</main>
<footer class="Foot"><p>Prices include tax. Delivery from £3.50.</p></footer></body></html>`;

export const errorPage = frame("Not found", `<h1>Not found</h1><div class="oops"><p>That page has moved, or it never was here.</p></div>`);

export interface Tea {
  name: string;
  price: number;
  url: string;
  was?: number;
}

const tea = (name: string, price: number, was?: number): Tea => ({
  name,
  price,
  url: `/teas/${name.toLowerCase().replaceAll(" ", "-")}`,
  was,
});
export const GREEN = [tea("Sencha", 12.5), tea("Bancha", 8), tea("Dragon Well", 19.9), tea("Gunpowder", 6.4)];
export const BLACK = [
  tea("Assam Gold", 9.5),
  tea("Keemun", 14, 16),
  tea("Darjeeling First Flush", 22.25),
  tea("Ceylon", 7.1),
  tea("Lapsang", 11),
];
export const plain = (teas: Tea[]) => teas.map(({ name, price, url }) => ({ name, price, url }));

export const oldGrid = (title: string, teas: Tea[]) =>
  frame(
    title,
    `<h1>${title}</h1><ul class="products">${teas
      .map(
        ({ name, price, url }) => `
<li class="product"><h2 class="product-name"><a href="${url}">${name}</a></h2><span class="price">£${price.toFixed(2)}</span><button>Add to basket</button></li>`,
      )
      .join("")}</ul>`,
  );

export const newGrid = (title: string, teas: Tea[]) =>
  newFrame(
    title,
    `<h1>${title}</h1><section class="Shelf">${teas
      .map(
        ({ name, price, url, was }, at) => `
<article class="Tile"><a class="Tile-link" href="${url}"><img src="/img/${at}.jpg" alt=""><h3 class="Tile-heading">${name}</h3></a>
<div class="Tile-foot"><span class="Tile-weight">${50 * (at + 1)} g</span>${was ? `<del>£${was.toFixed(2)}</del>` : ""}<b class="Tile-sum">£${price.toFixed(2)}</b></div></article>`,
      )
      .join("")}</section>
<aside class="Seen"><h2>Recently viewed</h2>${GREEN.slice(0, 3)
      .map(({ name, price, url }) => `<div class="Seen-item"><a href="${url}">${name}</a> <span>£${price.toFixed(2)}</span></div>`)
      .join("")}</aside>`,
  );

export type Facts = Record<string, string>;
export const KETTLE: Facts = { Maker: "Holloway", Capacity: "1.7 l", Weight: "980 g", Colour: "Slate grey" };
export const TEAPOT: Facts = { Colour: "Celadon", Weight: "420 g", Maker: "Brandt and Daughters", Capacity: "0.6 l" };

const rows = (facts: Facts, row: (label: string, value: string) => string) =>
  Object.entries(facts)
    .map(([label, value]) => row(label, value))
    .join("\n");
export const oldFacts = (title: string, facts: Facts) =>
  frame(
    title,
    `<h1>${title}</h1><table class="specs">${rows(facts, (label, value) => `<tr><th>${label}</th><td>${value}</td></tr>`)}</table>`,
  );
export const listedFacts = (title: string, facts: Facts) =>
  newFrame(title, `<h1>${title}</h1><dl class="Sheet">${rows(facts, (label, value) => `<dt>${label}</dt><dd>${value}</dd>`)}</dl>`);
export const inlineFacts = (title: string, facts: Facts) =>
  newFrame(title, `<h1>${title}</h1><ul class="Sheet">${rows(facts, (label, value) => `<li><b>${label}:</b> ${value}</li>`)}</ul>`);

export interface Story {
  title: string;
  author: string;
  paragraphs: string[];
}

export const FERRY: Story = {
  title: "The night ferry returns to the estuary",
  author: "Imogen Hale",
  paragraphs: [
    "After nine years without it, the harbour board has voted to bring back the late crossing.",
    "The first boat will leave the north pier at half past eleven, on every night but Sunday.",
    "Shift workers at the cannery, who now drive forty miles round, are expected to fill most seats.",
  ],
};

export const ORCHARD: Story = {
  title: "An orchard where the gasworks stood",
  author: "Tobias Wren",
  paragraphs: [
    "Two hundred apple trees went into the ground at the weekend, on soil that was brought in by barge.",
    "Most are old local kinds, grafted from the last few trees that still stand in back gardens.",
    "The first real crop is five years off, and the school has already asked for the windfalls.",
    "A second field, for pears and plums, waits on the result of a survey of the old pipes.",
  ],
};

export const oldArticle = ({ title, author, paragraphs }: Story) =>
  frame(
    title,
    `<h1 class="story-title">${title}</h1><p class="byline">${author}</p>
<div class="story-body">${paragraphs.map((text) => `<p>${text}</p>`).join("")}</div>`,
  );

const restyled = ({ title, author, paragraphs }: Story) => `<header><span class="Kicker">Local news</span><h1 class="Headline">${title}</h1>
${author && `<div class="Credits"><span class="Credits-writer">${author}</span> <span class="Credits-length">4 min read</span></div>`}</header>
<section class="Prose">${paragraphs.map((text) => `<p class="Prose-line">${text}</p>`).join("")}</section>
<aside class="More"><p>Read next: the council's plan for the old corn exchange and its clock</p><p>Read next: why the bypass is late again, and who pays for it</p></aside>`;

export const newArticle = (story: Story) => newFrame(story.title, `<article>${restyled(story)}</article>`);
/** New content in the old frame. */
export const refittedArticle = (story: Story) => frame(story.title, `<article>${restyled(story)}</article>`);
