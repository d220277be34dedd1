import { Option } from "commander";
import type { CommandSpec } from "../command.ts";
import { outputOption, PAGE, pageOptions, repeated } from "../options.ts";

export const select: CommandSpec = {
  name: "select",
  summary: "suggest CSS and XPath selectors for elements, the most robust first",
  arguments: { "[page...]": PAGE },
  options: [
    repeated("--text <text>", "an element, by its text"),
    repeated("--css <selector>", "the elements that a CSS selector matches"),
    repeated("--html <fragment>", "an element, by its HTML"),
    repeated("--not <selector>", "elements that the selectors must not match"),
    repeated("--id-attr <name>", "an attribute that identifies elements as id does, such as data-testid"),
    repeated("--sample <page>", "another page of the same kind, to test the selectors on"),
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
