/** A thread whose posts differ as real ones do: striped rows, a guest without a link, a quote, and tags in some. */
export const POSTS = [
  { author: "Mira", text: "My sencha turns bitter. Is the water too hot?", tags: ["green", "brewing"] },
  { author: "Tobias", text: "Try seventy degrees, and pour after a minute.", tags: ["brewing"] },
  { author: "A guest", text: "Hard water does that too.", tags: [] },
  { author: "Mira", text: "Cooler water has helped a lot, thank you.", tags: ["green", "solved", "thanks"] },
  { author: "Ines", text: "Gyokuro wants it cooler still.", tags: ["green"] },
];

export const THREAD = `<!doctype html><title>Bitter sencha</title><nav><a href="/">Forum</a> <a href="/login">Sign in</a></nav>
<main><h1>Bitter sencha</h1>${POSTS.map(
  ({ author, text, tags }, at) => `${at === 0 ? '<section class="opening">' : ""}
<div class="post row${at % 2}" id="post-${7100 + at}">
  <div class="poster"><b class="username">${at === 2 ? author : `<a href="/u/${author}">${author}</a>`}</b></div>
  <div class="body"><div class="message">${text}</div>
  <ul class="tags">${tags.map((tag) => `<li><a href="/t/${tag}">${tag}</a></li>`).join("")}</ul></div>
</div>${at === 0 ? "</section>" : ""}`,
).join("")}</main>`;
