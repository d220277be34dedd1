import { paint, renderTable, type Cell, type Terminal } from "../../output/terminal.ts";
import type { Shares } from "../../robustness/shares.ts";
import { harmOf, percent, TOO_OFTEN } from "./findings.ts";
import { VERDICTS, type Report, type Table } from "./report.ts";

function sharesCell(shares: Shares | undefined): Cell {
  if (!shares) return { text: "  -", style: "dim" };
  const text = VERDICTS.map((verdict, at) => percent(shares[verdict]).padStart(at === 0 ? 3 : 0)).join(" / ");
  if (shares.wrong >= TOO_OFTEN.wrong) return { text, style: "red" };
  return { text, style: harmOf(shares) >= 1 ? "yellow" : "green" };
}

function textTable(terminal: Terminal, { header, lines }: Table): string {
  const rows = lines.map(({ name, shares }) => [name, ...shares.map(sharesCell)]);
  return renderTable(terminal, header, rows);
}

export function textReport(terminal: Terminal, { notes, words, headline, tables }: Report): string {
  const key = `In percent: ${VERDICTS.map((verdict) => words[verdict]).join(" / ")}.`;
  const figures = Object.entries(headline).map(([caption, value]) => `${paint(terminal, "bold", value)} ${caption}`);
  return [
    ...tables.map((table) => textTable(terminal, table)),
    [key, ...notes].map((note) => `${paint(terminal, "dim", note)}\n`).join(""),
    `The schema: ${figures.join(", ")}\n`,
  ].join("\n");
}
