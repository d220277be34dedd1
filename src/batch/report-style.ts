import { css, type Markup } from "../output/markup.ts";

export const STYLE: Markup = css`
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
  .fields code {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  .bar {
    height: 0.45rem;
    border-radius: 1rem;
    background: linear-gradient(to right, currentColor var(--share), var(--line) 0);
  }
  .samples {
    white-space: nowrap;
  }
  .samples td {
    max-width: 18rem;
    overflow: hidden;
    text-overflow: ellipsis;
  }
  .failures td {
    overflow-wrap: anywhere;
  }
  .failures code {
    white-space: nowrap;
  }
  section p {
    margin: 0;
  }
`;
