import assert from "node:assert/strict";
import { describe, test } from "node:test";
import Papa from "papaparse";
import { workspace } from "./support/cli.ts";
import { serve } from "./support/http.ts";
import { SHOPS } from "./support/shops.ts";

/** A price may come as a number, or as the page spells it. */
const amountOf = (cell: string) => Number(/\d[\d.]*/.exec(cell.replace(/,(?=\d{3})/g, "").replace(",", "."))?.[0]);

describe("an address alone gives the whole table", { concurrency: 2 }, () => {
  for (const [name, open] of Object.entries(SHOPS)) {
    test(name, async (t) => {
      const { start, answer, rows } = open();
      const { origin } = await serve(t, answer);
      const folder = workspace();
      const { code, stderr } = await folder.selby("crawl", origin + start, "-o", "shop.csv", "--allow-private-hosts");
      assert.equal(code, 0, stderr);
      assert.doesNotMatch(stderr, /warning/);

      const [header, ...table] = Papa.parse<string[]>(folder.read("shop.csv"), { skipEmptyLines: true }).data;
      const shown = `${stderr}${folder.read("shop.csv")}`;
      assert.equal(table.length, rows.length, shown);
      for (const field of Object.keys(rows[0])) {
        const wanted = rows.map((row) => (field === "url" ? origin + row.url : (row[field] ?? "")));
        const columns = header.map((_, at) => table.map((cells) => (field === "price" ? amountOf(cells[at]) : cells[at])));
        assert.ok(
          columns.some((column) => column.every((cell, at) => cell === wanted[at])),
          `no column holds every ${field}\n${shown}`,
        );
      }
    });
  }
});
