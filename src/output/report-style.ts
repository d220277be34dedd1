import { css, type Markup } from "./markup.ts";

/** The style of every report. The colours of the three verdicts differ in lightness too, for readers who cannot tell red from green. */
export const STYLE: Markup = css`
  :root {
    color-scheme: light dark;
    --page: #f6f7f9;
    --card: #fff;
    --text: #1c2128;
    --muted: #59636e;
    --line: #dfe3e8;
    --accent: #0b62c4;
    --fair: #9a6400;
    --bad: #cf3333;
    --right: #56b6a2;
    --missing: #d5dae0;
    --wrong: #b3261e;
  }
  @media (prefers-color-scheme: dark) {
    :root {
      --page: #101418;
      --card: #191e25;
      --text: #e3e8ee;
      --muted: #98a2ae;
      --line: #2d353f;
      --accent: #6cb0ff;
      --fair: #e0a83a;
      --bad: #ff7b72;
      --right: #2f8576;
      --missing: #414b57;
      --wrong: #ff8f85;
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
    margin: 0 0 0.25rem;
    font-size: 1.6rem;
    overflow-wrap: anywhere;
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
    padding: 0.4rem 0;
    font-weight: 600;
    cursor: pointer;
    overflow-wrap: anywhere;
  }
  details[open] {
    margin-bottom: 1rem;
  }
  p {
    max-width: 54rem;
    margin: 0 0 0.25rem;
  }
  dl {
    display: grid;
    grid-template-columns: max-content 1fr;
    gap: 0.15rem 1rem;
    margin: 0.25rem 0 0.75rem;
    font-size: 0.9rem;
  }
  dt {
    color: var(--muted);
  }
  dd {
    margin: 0;
    overflow-wrap: anywhere;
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
    margin-top: 1rem;
    color: var(--muted);
  }
  .figures b {
    display: block;
    color: var(--text);
    font-size: 1.7rem;
    line-height: 1.2;
  }
  .findings {
    margin: 0;
    padding: 0;
    list-style: none;
  }
  .findings li {
    margin-top: 0.9rem;
    padding-left: 0.9rem;
    border-left: 4px solid var(--fair);
    overflow-wrap: anywhere;
  }
  .findings .serious {
    border-color: var(--bad);
  }
  .findings code {
    display: inline-block;
  }
  .findings pre {
    padding: 0.4rem 0.6rem;
    user-select: all;
  }
  .fields {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(19rem, 1fr));
    gap: 0.15rem 2rem;
    margin: 0;
    padding: 0;
  }
  .fields li {
    display: grid;
    grid-template-columns: 1fr 5rem 2.8rem;
    gap: 0.5rem;
    align-items: center;
    font-size: 0.9rem;
  }
  .fields code,
  .samples td {
    max-width: 18rem;
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  .fill {
    height: 0.45rem;
    border-radius: 1rem;
    background: linear-gradient(to right, var(--accent) var(--share), var(--line) 0);
  }
  .samples,
  .failures code {
    white-space: nowrap;
  }
  .failures td,
  .chart td {
    overflow-wrap: anywhere;
  }
  .chart {
    min-width: 52rem;
    table-layout: fixed;
  }
  .chart th:first-child {
    width: 16rem;
  }
  .chart td {
    vertical-align: middle;
  }
  .total td {
    border-top-width: 2px;
    font-weight: 600;
  }
  .bar {
    display: flex;
    align-items: center;
    gap: 0.5rem;
    font-size: 0.8rem;
    font-variant-numeric: tabular-nums;
  }
  .bar svg {
    flex: 1;
    min-width: 0;
    height: 14px;
    border-radius: 3px;
  }
  .bar span {
    flex: none;
    width: 3.4rem;
    white-space: nowrap;
  }
  .bar b {
    color: var(--wrong);
  }
  .legend {
    display: flex;
    flex-wrap: wrap;
    gap: 0.25rem 1.25rem;
    max-width: none;
    margin-bottom: 0.5rem;
    font-size: 0.9rem;
  }
  .legend svg {
    margin-right: 0.4rem;
    vertical-align: -1px;
    border-radius: 3px;
  }
  rect.right {
    fill: var(--right);
  }
  rect.missing {
    fill: var(--missing);
  }
  rect.wrong {
    fill: var(--wrong);
  }
`;
