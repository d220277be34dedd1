import { html, type Markup } from "./markup.ts";
import { BASE_STYLE } from "./report-style.ts";

/** The headline figures of a report, by their captions. */
export function figures(values: Readonly<Record<string, string>>): Markup {
  return html`<div class="figures">${Object.entries(values).map(([caption, value]) => html`<div><b>${value}</b>${caption}</div>`)}</div>`;
}

/** A whole page in light and dark, which runs no script and loads nothing. */
export function reportPage(title: string, body: Markup, style?: Markup): string {
  return html`<!doctype html>
    <html lang="en">
      <meta charset="utf-8" />
      <meta name="viewport" content="width=device-width, initial-scale=1" />
      <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'" />
      <title>${title}</title>
      <style>
        ${BASE_STYLE}${style}
      </style>
      <h1>${title}</h1>
      ${body}
    </html> `.toString();
}
