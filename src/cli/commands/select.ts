import { Option } from "commander";
import type { CommandSpec } from "../command.ts";
import { outputOption, PAGE, pageOptions, repeated } from "../options.ts";

export const select: CommandSpec = {
  name: "select",
  summary: "rank selectors for the nodes that you point at",
  arguments: { "[page...]": PAGE },
  options: [
    repeated("--text <text>", "a node, by its text"),
    repeated("--css <selector>", "the nodes that a selector matches"),
    repeated("--html <fragment>", "a node, by its HTML"),
    repeated("--not <selector>", "nodes that are not meant"),
    repeated("--id-attr <name>", "an attribute that identifies an element (default: id)"),
    repeated("--sample <page>", "an unlabelled page of the same site"),
    new Option("--xpath", "show XPath in place of CSS"),
    outputOption,
    ...pageOptions,
  ],
  examples: [
    `selby select tart.html --text "Onion tart"`,
    "selby select teas.html --css 'li:nth-child(2) b' --id-attr data-testid --xpath",
  ],
  isolated: true,
  load: () => import("../actions/select.ts"),
};
