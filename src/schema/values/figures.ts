import { decimalMarkOf, isEnglish, type DecimalMark } from "./language.ts";

/** What is known of how a page writes its numbers. It matters only for figures such as `1,250`. */
export interface Convention {
  readonly decimal?: DecimalMark | undefined;
  readonly thousands?: DecimalMark | undefined;
  /** The page's. */
  readonly language?: string | undefined;
}

const FRACTIONS = "¼-¾⅐-⅞";

/** A regex for a run of digits with the marks that may belong to it. A point after a letter closes an abbreviation, as in `Rs.500`. */
export const FIGURES: string = String.raw`(?:(?:\d+|(?<![\p{L}\p{N}.])\.\d+)(?:[.,'’٫٬،]\d+| \d{3}(?!\d))*(?: ?[${FRACTIONS}])?|[${FRACTIONS}])`;

const GROUPED = /^(?:[1-9]\d{0,2}(?:([.,'’٬، ])\d{3})(?:\1\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3})$/;
const AMBIGUOUS = /^[1-9]\d{0,2}([.,])\d{3}$/;

/** The mark in figures such as `1,250`, which may part thousands or start a fraction. */
export function ambiguousMark(figures: string): DecimalMark | undefined {
  return AMBIGUOUS.exec(figures)?.[1] as DecimalMark | undefined;
}

/** Whether the mark parts thousands, or nothing if that is not known. */
function partsThousands(mark: DecimalMark, { decimal, thousands, language }: Convention): boolean | undefined {
  if (mark === thousands || (decimal !== undefined && mark !== decimal)) return true;
  const groupsInLanguage = language !== undefined && decimalMarkOf(language) !== mark;
  if (mark !== decimal) return groupsInLanguage || undefined;
  // This page may be an edition of the site with the other convention.
  return groupsInLanguage && !isEnglish(language) ? undefined : false;
}

function wholeDigits(figures: string): string | undefined {
  if (/^\d*$/.test(figures)) return figures;
  return GROUPED.test(figures) ? figures.replace(/\D/g, "") : undefined;
}

function withFraction(whole: string, fraction: string, convention: Convention): string | undefined {
  const [numerator, denominator] = fraction.normalize("NFKC").split("⁄");
  const digits = whole === "" ? "0" : plainFigures(whole, convention);
  return digits === undefined || digits.includes(".") ? undefined : String(Number(digits) + Number(numerator) / Number(denominator));
}

/** Figures without their grouping and with a decimal point: `1.299,50` is `1299.50`. Nothing if they are ill-formed or could be read two ways. */
export function plainFigures(figures: string, convention: Convention): string | undefined {
  if (/\D$/.test(figures)) return withFraction(figures.slice(0, -1).trim(), figures.slice(-1), convention);
  const ambiguous = ambiguousMark(figures);
  if (ambiguous) {
    const isGrouped = partsThousands(ambiguous, convention);
    return isGrouped === undefined ? undefined : figures.replace(ambiguous, isGrouped ? "" : ".");
  }
  const whole = wholeDigits(figures);
  if (whole !== undefined) return whole;
  const [, head = "", mark = "", fraction = ""] = /^(.*)([.,٫])(\d+)$/.exec(figures) ?? [];
  const digits = mark === "" || head.includes(mark) ? undefined : wholeDigits(head);
  // With the mark that is known to part thousands, `1234,567` and `1,2345` are slips and no fractions.
  const isSlip = fraction.length > 2 && head === digits && head !== "0" && mark === (convention.thousands ?? otherMark(convention.decimal));
  return digits === undefined || isSlip ? undefined : `${digits || "0"}.${fraction}`;
}

export function otherMark(mark: DecimalMark | undefined): DecimalMark | undefined {
  return mark && (mark === "." ? "," : ".");
}

/** Plain figures times a power of ten, or nothing if a JavaScript number cannot hold the result exactly. */
export function exactly(plain: string, power: number): number | undefined {
  const value = Number(`${plain}e${power}`);
  return Math.abs(value) <= Number.MAX_SAFE_INTEGER ? value : undefined;
}
