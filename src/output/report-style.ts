import { css, type Markup } from "./markup.ts";

export const BASE_STYLE: Markup = css`
  :root {
    color-scheme: light dark;
    --page: #f6f7f9;
    --card: #fff;
    --text: #1c2128;
    --muted: #59636e;
    --line: #dfe3e8;
    --accent: #0b62c4;
    --good: #1f8a4c;
    --fair: #b97800;
    --bad: #cf3333;
  }
  @media (prefers-color-scheme: dark) {
    :root {
      --page: #101418;
      --card: #191e25;
      --text: #e3e8ee;
      --muted: #98a2ae;
      --line: #2d353f;
      --accent: #6cb0ff;
      --good: #4cc27f;
      --fair: #e0a83a;
      --bad: #ff7b72;
    }
  }
  * {
    box-sizing: border-box;
  }
  body {
    max-width: 72rem;
    margin: 0 auto;
    padding: 2rem 1.25rem 4rem;
    background: var(--page);
    color: var(--text);
    font:
      15px/1.5 system-ui,
      sans-serif;
  }
  h1 {
    margin: 0 0 1rem;
    font-size: 1.6rem;
  }
  h2 {
    margin: 0 0 0.5rem;
    font-size: 1.15rem;
    overflow-wrap: anywhere;
  }
  h3,
  th {
    color: var(--muted);
    font-size: 0.82rem;
    font-weight: 600;
  }
  h3 {
    margin: 1.25rem 0 0.25rem;
    text-transform: uppercase;
    letter-spacing: 0.05em;
  }
  a {
    color: var(--accent);
    text-decoration: none;
  }
  a:hover {
    text-decoration: underline;
  }
  code,
  pre {
    font:
      0.86rem/1.5 ui-monospace,
      "DejaVu Sans Mono",
      monospace;
  }
  pre {
    margin: 0.5rem 0 0;
    padding: 0.75rem;
    overflow-x: auto;
    border-radius: 6px;
    background: var(--page);
  }
  summary {
    margin-top: 1rem;
    color: var(--muted);
    cursor: pointer;
  }
  section,
  .figures div {
    padding: 1rem 1.25rem;
    border: 1px solid var(--line);
    border-radius: 10px;
    background: var(--card);
  }
  section {
    margin-top: 1rem;
  }
  table {
    width: 100%;
    border-collapse: collapse;
    font-size: 0.9rem;
  }
  th,
  td {
    padding: 0.35rem 1rem 0.35rem 0;
    text-align: left;
    vertical-align: top;
  }
  td {
    border-top: 1px solid var(--line);
  }
  .scroll {
    overflow-x: auto;
  }
  .number {
    text-align: right;
    font-variant-numeric: tabular-nums;
  }
  .muted {
    color: var(--muted);
  }
  .good {
    color: var(--good);
  }
  .fair {
    color: var(--fair);
  }
  .bad {
    color: var(--bad);
  }
  .figures {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(9rem, 1fr));
    gap: 1rem;
    color: var(--muted);
  }
  .figures b {
    display: block;
    color: var(--text);
    font-size: 1.7rem;
    line-height: 1.2;
  }
`;
