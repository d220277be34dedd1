import { resolveLink } from "../../dom/address.ts";
import { attribute, type Element, type Page } from "../../dom/tree.ts";
import { original } from "../../dom/views.ts";
import type { Op } from "../tree.ts";
import { readDuration, SECONDS_IN, type DurationOptions, type TimeUnit } from "../values/duration.ts";
import { answerIn } from "../values/flags.ts";
import { chosenControl, controlLabel } from "../values/forms.ts";
import { countIcons } from "../values/icons.ts";
import { imageAddress } from "../values/images.ts";
import { languageOf } from "../values/language.ts";
import { markdownOf, type MarkdownOptions } from "../values/markdown.ts";
import { isDateFormat, readMoment, type MomentOptions } from "../values/moment.ts";
import { readNumber, type NumberOptions } from "../values/number.ts";
import { isPlaceholder } from "../values/placeholders.ts";
import { carriedAddresses } from "../values/redirects.ts";
import { isElement, isString, mapping, textArgument, textProperty, type Operation } from "./rule.ts";

const MARKS = [".", ","];
const RANGE_ENDS = ["start", "end"];

/** An operation's properties as its reader's options. The checker has already held them to the signature. */
function optionsOf<Options>({ props }: Op, page: Page): Options {
  return { ...props, language: languageOf(page) } as Options;
}

function chosen(control: Element, asValue: boolean): string | undefined {
  const choice = chosenControl(original(control));
  if (!choice || attribute(choice, "value") === "") return undefined;
  return (asValue ? attribute(choice, "value") : undefined) ?? controlLabel(choice);
}

/** The operations that turn what a page shows into the value that it stands for. */
export const CONVERSIONS: Readonly<Record<string, Operation>> = {
  "to-number": {
    usage: 'to-number decimal="." unit="money"',
    summary: "The [number](values.md#numbers) in a text, with its sign and scale. An ambiguous number fails.",
    props: {
      decimal: MARKS,
      thousands: MARKS,
      unit: "string",
      brackets: ["minus", "plain"],
      range: RANGE_ENDS,
      words: "boolean",
      before: "string",
      after: "string",
      index: "integer",
    },
    takes: ["string*"],
    gives: "float",
    extension: true,
    fault: ({ props }) =>
      props?.decimal && props.decimal === props.thousands ? "needs two different marks for decimal and thousands" : undefined,
    compile: (op) => mapping(isString, (text, { page }) => readNumber(text, optionsOf<NumberOptions>(op, page))),
  },
  "to-duration": {
    usage: 'to-duration "minutes"',
    summary: "A [length of time](values.md#durations) such as `1 hr 25 mins`, in `seconds`, `minutes`, `hours`, `days` or `weeks`.",
    args: [Object.keys(SECONDS_IN)],
    props: { clock: ["h:mm", "m:ss"] },
    takes: ["string*"],
    gives: "float",
    extension: true,
    compile: (op) =>
      mapping(isString, (text, { page }) => readDuration(text, textArgument(op) as TimeUnit, optionsOf<DurationOptions>(op, page))),
  },
  "to-date": {
    usage: 'to-date order="dmy"',
    summary: "The first [date](values.md#dates) in the text, as `yyyy-mm-dd` or in another `format`, which may hold the time of day.",
    props: { order: ["dmy", "mdy", "ymd"], format: "string", range: RANGE_ENDS, unix: "boolean" },
    takes: ["string*"],
    gives: "string",
    extension: true,
    fault: (op) => (isDateFormat(textProperty(op, "format") ?? "%Y") ? undefined : "needs a format made of %Y, %m, %d, %H, %M, %S and %z"),
    compile: (op) => mapping(isString, (text, { page }) => readMoment(text, optionsOf<MomentOptions>(op, page))),
  },
  "to-flag": {
    usage: 'to-flag, to-flag "no" otherwise=#true',
    summary:
      "Whether the element [says yes](values.md#flags), by its text, an icon or a check box; with `no`, whether it says no. If it says neither, the result is `otherwise`, or a failure.",
    args: [["yes", "no"]],
    required: 0,
    props: { otherwise: "boolean" },
    takes: ["element*"],
    gives: "bool",
    extension: true,
    compile: (op) =>
      mapping(isElement, (element) => {
        const answer = answerIn(element);
        return answer === undefined ? op.props?.otherwise : answer === (textArgument(op) !== "no");
      }),
  },
  "count-icons": {
    usage: 'count-icons "selector", count-icons',
    summary: "How many icons match or, without a selector, how many signs such as ★ there are. A half icon counts as 0.5.",
    args: ["selector"],
    required: 0,
    takes: ["element*"],
    gives: "float",
    extension: true,
    compile: (op) => mapping(isElement, (row) => countIcons(row, textArgument(op) || undefined)),
  },
  chosen: {
    usage: "chosen, chosen value",
    summary:
      "The text, or the value, of the chosen option of a `select` or of a radio button's group. An option with an empty value, such as a prompt to choose, fails.",
    args: [["value"]],
    required: 0,
    takes: ["element*"],
    gives: "string",
    extension: true,
    compile: ({ args }) => mapping(isElement, (control) => chosen(control, args.length > 0)),
  },
  "image-url": {
    usage: "image-url",
    summary: "An image's URL: `data-src` or the like if it loads lazily, else `src`. A placeholder image fails.",
    takes: ["element*"],
    gives: "string",
    extension: true,
    compile: () => mapping(isElement, imageAddress),
  },
  "unwrap-url": {
    usage: 'unwrap-url "parameter", unwrap-url',
    summary: "The URL that a redirecting link carries in that parameter, or in its path. Any other link stays as it is.",
    args: ["string"],
    required: 0,
    takes: ["string*"],
    gives: "string",
    extension: true,
    compile: (op) =>
      mapping(isString, (link) => carriedAddresses(link.trim()).find(({ name }) => name === textArgument(op))?.address ?? link),
  },
  markdown: {
    usage: 'markdown bullet="-" emphasis="*" absolute=#true',
    summary: "The element's content, as Markdown. With `absolute`, links are resolved where they can be.",
    props: { bullet: ["-", "*"], emphasis: ["*", "_"], absolute: "boolean" },
    takes: ["element*"],
    gives: "string",
    extension: true,
    compile: (op) =>
      mapping(isElement, (element, { page, site }) => {
        const address = (link: string): string => (op.props?.absolute === true ? resolveLink(link, page, site) : undefined) ?? link;
        return markdownOf(element, { ...optionsOf<MarkdownOptions>(op, page), address });
      }),
  },
  "reject-placeholder": {
    usage: 'reject-placeholder "text"...',
    summary: "Fails on a text that only says that there is no value, such as a dash, `n/a` or `Unknown`, and on the given texts.",
    args: ["string"],
    required: 0,
    repeats: true,
    takes: ["string"],
    gives: "string",
    extension: true,
    compile:
      ({ args }) =>
      (input) =>
        isString(input) && !isPlaceholder(input) && !args.includes(input) ? input : undefined,
  },
};
