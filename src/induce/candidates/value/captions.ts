import { columnHeadings, isCell, rowCells, tableOf } from "../../../dom/table.ts";
import { textOf } from "../../../dom/text.ts";
import { ancestors, contains, descendants, type Element } from "../../../dom/tree.ts";
import { textLength } from "../../../page/text-index.ts";
import type { Vocabulary } from "../../../page/vocabulary.ts";
import { op } from "../../../schema/tree.ts";
import { tagAtom, type LabelAtom } from "../../../search/atom.ts";
import { hasLabel, headingLabel, labelPattern, wholeLabel } from "../../../search/labels.ts";
import { feature } from "../../../weights/features.ts";
import { firstWithText } from "../locator.ts";
import { moveTo, type Start } from "./starts.ts";

const MAX_PLACES = 12;
/** How far above a value its box may be, for a caption or a heading to speak of it. */
const LEVELS = 3;

/** A count's caption is singular where the count is one. */
function captionPattern({ label }: LabelAtom, box: Element): string {
  const pattern = labelPattern(label);
  return /^[\d\s,.]+$/.test(textOf(box)) ? pattern.replace(/(?<=[a-z]{3})s?(?=\[)/, "s?") : pattern;
}

function inWords(element: Element, { label }: LabelAtom): string {
  return `${tagAtom(element).css} ${JSON.stringify(label.text)}`;
}

/** A tile shows its figure first, and says below what it is. */
function beforeCaption(box: Element, vocabulary: Vocabulary): Start[] {
  const { next: caption, previous } = box;
  if (!caption || caption.next || isCell(box) || (previous && textLength(previous) > 0)) return [];
  return wholeLabel(caption, vocabulary)
    .filter(({ token }) => vocabulary.named(token).some((word) => vocabulary.isOwnWord(word)))
    .map((atom) => ({
      ops: [...firstWithText(tagAtom(caption).css, captionPattern(atom, box)), op("preceding", tagAtom(box).css)],
      words: `${tagAtom(box).css} before ${inWords(caption, atom)}`,
      features: [feature("label", 1, atom.css), feature("sibling")],
      named: true,
    }));
}

/** A table with one row of values under a row of headings. */
function underHeading(cell: Element, vocabulary: Vocabulary): Start[] {
  const row = cell.tag === "td" ? cell.parent : undefined;
  const text = row && columnHeadings(row)[rowCells(row).indexOf(cell)]?.at(-1);
  if (!row || text === undefined || vocabulary.named(text).length === 0) return [];
  const [atom] = headingLabel(text, vocabulary);
  const table = tableOf(row);
  const heading = atom && table && descendants(table).find((other) => isCell(other) && hasLabel(other, atom.label));
  if (!heading) return [];
  return ["tr:has(td)", "tr + tr"].map((firstRow) => ({
    ops: [...firstWithText(tagAtom(heading).css, labelPattern(atom.label)), op("closest", "table"), op("css", firstRow), op("cell", text)],
    words: `cell ${JSON.stringify(text)}`,
    features: [feature("label", 1, atom.css), feature("column")],
    named: true,
  }));
}

/** Steps to a value from a label that no selector can lead on from, because it stands after the value or above it. */
export function captionStarts(scope: Element, places: readonly Element[], vocabulary: Vocabulary): Start[] {
  const boxes = places.slice(0, MAX_PLACES).flatMap((place) => [place, ...ancestors(place).slice(0, LEVELS - 1)]);
  return [...new Set(boxes)]
    .filter((box) => box.index > scope.index && contains(scope, box))
    .flatMap((box) => {
      const starts = [...beforeCaption(box, vocabulary), ...(scope.parent ? [] : underHeading(box, vocabulary))];
      return starts.filter((start) => moveTo(start, scope) === box).slice(0, 1);
    });
}
