import { css, type Markup } from "../../output/markup.ts";

/** The three colours differ in lightness too, for readers who cannot tell red from green. */
export const STYLE: Markup = css`
  :root {
    --right: #56b6a2;
    --missing: #d5dae0;
    --wrong: #b3261e;
  }
  @media (prefers-color-scheme: dark) {
    :root {
      --right: #2f8576;
      --missing: #414b57;
      --wrong: #ff8f85;
    }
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
  table {
    min-width: 52rem;
    table-layout: fixed;
  }
  th:first-child {
    width: 13rem;
  }
  td {
    vertical-align: middle;
    overflow-wrap: anywhere;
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
    margin: 1.25rem 0 0;
    font-size: 0.9rem;
  }
  .legend svg {
    margin-right: 0.4rem;
    vertical-align: -1px;
    border-radius: 3px;
  }
  summary {
    margin: 0;
    padding: 0.4rem 0;
    color: var(--text);
    font-weight: 600;
    overflow-wrap: anywhere;
  }
  details[open] {
    margin-bottom: 1rem;
  }
  dl {
    display: grid;
    grid-template-columns: 7rem 1fr;
    gap: 0.15rem 1rem;
    margin: 0 0 0.75rem;
    padding: 0.6rem 0.75rem;
    border-radius: 6px;
    background: var(--page);
    font-size: 0.9rem;
  }
  dt {
    color: var(--muted);
  }
  dd {
    margin: 0;
    overflow-wrap: anywhere;
  }
`;
