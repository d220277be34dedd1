import { counted } from "../common/words.ts";
import type { Cell } from "../output/terminal.ts";
import { examplesFileOf } from "../workbench/files.ts";
import { fieldsOf, spotsOn } from "../workbench/work.ts";
import { showFields } from "./report.ts";
import type { Command, Session } from "./session.ts";
import { misuse } from "./words.ts";

function showPages(session: Session): void {
  const { work } = session.bench;
  const rows = work.pages.map((page, place): Cell[] => {
    const marks = spotsOn(
      page,
      work.keys.flatMap(fieldsOf).flatMap((field) => field.marks),
    ).length;
    return [
      place + 1,
      page === session.page ? { text: `${page.name} *`, style: "bold" } : page.name,
      { text: marks > 0 ? counted(marks, "mark") : "", style: "dim" },
    ];
  });
  session.table(rows);
}

export const PAGES: readonly Command[] = [
  {
    name: "open",
    syntax: "PAGE...",
    summary: "open pages: files, folders, globs or URLs",
    examples: ["open teas.html", "open pages/"],
    async run(session, args, signal) {
      if (args.includes("-")) throw misuse("standard input holds the commands, so it cannot give a page");
      session.turnTo((await session.files.open(args, signal))[0]);
      showPages(session);
    },
  },
  {
    name: "page",
    syntax: "[NUMBER]",
    summary: "list the open pages, or turn to one",
    examples: ["page", "page 2"],
    run(session, [word]) {
      if (word === undefined) return showPages(session);
      const { pages } = session.bench.work;
      const page = pages[Number(word) - 1] ?? pages.find(({ name }) => name.endsWith(word) && !/^\d+$/.test(word));
      if (!page) throw misuse(`there is no page ${word}`, "page lists the open ones.");
      session.turnTo(page);
      session.say(page.name, "dim");
    },
  },
];

export const FILES: readonly Command[] = [
  {
    name: "save",
    syntax: "[FILE] [--force]",
    summary: "write the schema and, beside it, its examples and marks",
    examples: ["save teas.kdl", "save"],
    run(session, args) {
      const [file = session.file, extra] = args.filter((word) => word !== "--force");
      if (file === undefined || extra !== undefined || file.startsWith("-")) {
        throw misuse("save takes the name of one file", "For example: save teas.kdl");
      }
      session.files.save(file, args.includes("--force")).forEach(session.screen.warn);
      session.file = file;
      session.say(`Saved ${file} and ${examplesFileOf(file)}.`, "green");
    },
  },
  {
    name: "load",
    syntax: "FILE",
    summary: "open a schema, with the marks and the pages that were saved beside it",
    examples: ["load teas.kdl"],
    async run(session, [named = ""], signal) {
      const { file, warnings } = await session.files.load(named, false, signal);
      warnings.forEach(session.screen.warn);
      session.file = file;
      session.turnTo(undefined);
      showFields(session);
    },
  },
];
