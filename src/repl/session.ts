import { SelbyError, type Diagnostic } from "../diagnostics/diagnostic.ts";
import type { Element, Page } from "../dom/tree.ts";
import type { PageOptions } from "../input/pages.ts";
import { paint, printable, renderTable, type Cell, type Style, type Terminal } from "../output/terminal.ts";
import { withTimeLimit } from "../system/time-limit.ts";
import { selectAll } from "../selector/query.ts";
import { findFragment } from "../locate/find.ts";
import { WorkFiles } from "../workbench/files.ts";
import { requireNamed, type Located } from "../workbench/work.ts";
import { Workbench } from "../workbench/workbench.ts";
import type { Listed } from "./nodes.ts";

/** Ctrl-C cannot reach a selector while it runs, so the wait is kept short. */
const QUERY_SECONDS = 3;

/** Where a session's words go. */
export interface Screen {
  readonly terminal: Terminal;
  readonly write: (text: string) => void;
  readonly warn: (diagnostic: Diagnostic) => void;
}

/** A workbench at a prompt: with a current page, and nodes that can be named by number. */
export class Session {
  readonly bench: Workbench = new Workbench();
  readonly files: WorkFiles;
  readonly screen: Screen;
  listed: readonly Listed[] = [];
  /** The field of the last step, which `reject` means when several read a node. */
  lastField: number | undefined;
  /** The schema that was last saved or loaded. */
  file: string | undefined;
  #page: Page | undefined;

  constructor(screen: Screen, options: PageOptions) {
    this.screen = screen;
    this.files = new WorkFiles(this.bench, options);
  }

  get pageIfAny(): Page | undefined {
    const { pages } = this.bench.work;
    return pages.find((page) => page === this.#page) ?? pages[0];
  }

  get page(): Page {
    if (this.pageIfAny) return this.pageIfAny;
    throw new SelbyError("no-pages", "no page is open", { hint: "Open one: open page.html" });
  }

  /** The field or the list that a word names. */
  key(name: string): Located {
    return requireNamed(this.bench.work, name);
  }

  turnTo(page: Page | undefined): void {
    this.#page = page;
    this.listed = [];
  }

  /** The elements of the current page that a selector or an HTML fragment describes. */
  query(text: string): Element[] {
    const { page } = this;
    try {
      return withTimeLimit(
        page.name,
        () => (text.startsWith("<") ? findFragment(page, text) : selectAll(page.document, text)),
        QUERY_SECONDS,
      );
    } catch (cause) {
      if (!(cause instanceof SelbyError) || cause.code !== "limit-time") throw cause;
      throw new SelbyError(cause.code, `${text} took longer than ${QUERY_SECONDS} s`, { hint: "Use fewer ~ steps." });
    }
  }

  /** The node that a number of the last list stands for, or the first that a selector or an HTML fragment describes. */
  node(word: string): Listed {
    const isNumber = /^\d+$/.test(word);
    const node = isNumber ? this.listed[Number(word) - 1] : this.query(word).map((element) => ({ element }))[0];
    if (node && this.bench.work.pages.includes(node.element.page)) return node;
    if (!isNumber) {
      throw new SelbyError("node-missing", `nothing on ${this.page.name} matches ${word}`, { hint: "To look for a text, use find." });
    }
    const hint = this.listed.length > 0 ? `The last list ends at ${this.listed.length}.` : "List some first, with find, try or outline.";
    throw new SelbyError("node-missing", `no node has the number ${word}`, { hint });
  }

  say(text: string, style?: Style): void {
    this.screen.write(`${style ? paint(this.screen.terminal, style, printable(text)) : printable(text)}\n`);
  }

  table(rows: readonly (readonly Cell[])[], header: readonly string[] = []): void {
    if (rows.length > 0) this.screen.write(renderTable(this.screen.terminal, header, rows));
  }

  /** Says how many of a long list were left out. */
  more(total: number, shown: number, how = ""): void {
    if (total > shown) this.say(`… ${total - shown} more${how && ` (${how})`}`, "dim");
  }
}

/** One word of the prompt. */
export interface Command {
  readonly name: string;
  /** Such as `NODE NAME [@ATTRIBUTE]`. Completion reads it too. */
  readonly syntax: string;
  readonly summary: string;
  readonly examples: readonly string[];
  /** A `TEXT` or `SELECTOR` at the end of the syntax takes the rest of the line. */
  run(session: Session, args: readonly string[], signal: AbortSignal): void | Promise<void>;
}
