import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { normalizeSpace } from "../src/dom/text.ts";
import { applyOps } from "../src/schema/apply.ts";
import { readDate } from "../src/schema/dates.ts";
import { readDuration } from "../src/schema/values/duration.ts";
import { isAboutAvailability } from "../src/schema/values/flags.ts";
import { dateOrderOf, decimalMarkOf } from "../src/schema/values/language.ts";
import { readMoment, type MomentOptions } from "../src/schema/values/moment.ts";
import { numberPattern } from "../src/schema/values/number-pattern.ts";
import { readNumber, type NumberOptions } from "../src/schema/values/number.ts";

const LOCALES =
  `en-US en-GB en-IN en-AU en-ZA de-DE de-CH de-AT fr-FR fr-CA fr-CH es-ES es-MX it-IT pt-BR pt-PT nl-NL sv-SE da-DK nb-NO fi-FI
  pl-PL cs-CZ sk-SK hu-HU ro-RO hr-HR sl-SI lt-LT lv-LV et-EE tr-TR el-GR ru-RU uk-UA bg-BG id-ID ms-MY vi-VN th-TH hi-IN bn-BD ja-JP ko-KR
  zh-CN zh-TW ar-EG he-IL fa-IR sw-KE`.split(/\s+/);
const RUNS = { seed: 1, numRuns: Number(process.env.SELBY_FUZZ_RUNS ?? 1500) };
const locale = fc.constantFrom(...LOCALES);

/** Runs a property whose reader may give nothing, and checks that it gave something for most inputs. */
function assertRightOrNothing<T>(
  inputs: fc.Arbitrary<T>,
  read: (input: T) => [text: string, got: unknown, wanted: unknown],
  least: number,
) {
  let answered = 0;
  fc.assert(
    fc.property(inputs, (input) => {
      const [text, got, wanted] = read(input);
      if (got !== undefined) assert.equal(got, wanted, `${JSON.stringify(text)} gave ${JSON.stringify(got)}`);
      answered += Number(got !== undefined);
    }),
    RUNS,
  );
  assert.ok(answered >= least * RUNS.numRuns, `only ${answered} of ${RUNS.numRuns} were read`);
}

const amount = fc
  .tuple(fc.integer({ min: -999, max: 9999 }), fc.integer({ min: -2, max: 9 }))
  .map(([digits, power]) => Number(`${digits}e${power}`));
const style = fc.oneof(
  fc.record({ useGrouping: fc.boolean(), minimumFractionDigits: fc.constantFrom(0, 2), signDisplay: fc.constantFrom("auto", "always") }),
  fc.record({
    style: fc.constant("currency"),
    currency: fc.constantFrom("USD", "EUR", "GBP", "JPY", "INR", "CHF", "BRL", "SEK", "PLN", "KRW"),
    currencyDisplay: fc.constantFrom("symbol", "narrowSymbol", "code", "name"),
    currencySign: fc.constantFrom("standard", "accounting"),
    minimumFractionDigits: fc.constant(2),
  }),
  fc.record({
    notation: fc.constant("compact"),
    compactDisplay: fc.constantFrom("short", "long"),
    maximumSignificantDigits: fc.constant(4),
  }),
) as fc.Arbitrary<Intl.NumberFormatOptions>;
const formatted = fc.tuple(locale, style, amount).map(([language, options, value]) => ({
  language,
  value,
  text: new Intl.NumberFormat(language, options).format(value),
}));

test("a number in any locale's format is read as itself or not at all", () => {
  const settings = fc.constantFrom<NumberOptions>({}, { unit: "money" }, { unit: "count" }, { brackets: "minus" });
  assertRightOrNothing(
    fc.tuple(formatted, settings, fc.boolean()),
    ([{ language, value, text }, options, knowsMark]) => [
      `${language} ${text}`,
      readNumber(text, { ...options, language, decimal: knowsMark ? decimalMarkOf(language) : undefined }),
      value,
    ],
    0.8,
  );
});

test("with no word of its convention, a number in figures is still itself or nothing", () => {
  const digits = fc.tuple(locale, amount, fc.integer({ min: 0, max: 3 }));
  assertRightOrNothing(
    digits,
    ([language, value, minimumFractionDigits]) => {
      const text = value.toLocaleString(language, { minimumFractionDigits });
      return [text, readNumber(text), value];
    },
    0.7,
  );
});

test("the plain dialect's regexes read a formatted number as itself or not at all", () => {
  assertRightOrNothing(
    fc.tuple(formatted, fc.boolean()),
    ([{ language, value, text }, anyWord]) => [
      `${language} ${text}`,
      applyOps(numberPattern({ decimal: decimalMarkOf(language) }, anyWord)!, normalizeSpace(text)),
      value,
    ],
    0.35,
  );
});

const day = fc.integer({ min: 0, max: 28_000 }).map((days) => new Date(days * 86_400_000));
const dateStyle = fc.constantFrom<Intl.DateTimeFormatOptions>(
  {},
  { dateStyle: "short" },
  { dateStyle: "medium" },
  { dateStyle: "long" },
  { dateStyle: "full" },
  { year: "numeric", month: "2-digit", day: "2-digit" },
);
const isoDay = (date: Date) => date.toISOString().slice(0, 10);

test("a date in any locale's format is read as itself or not at all", () => {
  assertRightOrNothing(
    fc.tuple(locale, dateStyle, day, fc.boolean()),
    ([language, options, date, knowsOrder]) => {
      const text = date.toLocaleDateString(language, { ...options, timeZone: "UTC" });
      return [`${language} ${text}`, readDate(text, { language, order: knowsOrder ? dateOrderOf(language) : undefined }), isoDay(date)];
    },
    0.75,
  );
});

test("each end of a range of dates is read as itself or not at all", () => {
  const length = fc.oneof(fc.integer({ min: 1, max: 40 }), fc.integer({ min: 1, max: 400 }));
  assertRightOrNothing(
    // Intl leaves the first month out of some Swahili ranges.
    fc.tuple(
      locale.filter((language) => language !== "sw-KE"),
      dateStyle,
      day,
      length,
      fc.constantFrom("start" as const, "end" as const),
    ),
    ([language, options, start, days, range]) => {
      const end = new Date(start.getTime() + days * 86_400_000);
      const text = new Intl.DateTimeFormat(language, { ...options, timeZone: "UTC" }).formatRange(start, end);
      return [
        `${language} ${text}`,
        readDate(text, { language, range, order: dateOrderOf(language) }),
        isoDay(range === "end" ? end : start),
      ];
    },
    0.6,
  );
});

test("a date with its time is read as itself or not at all", () => {
  assertRightOrNothing(
    fc.tuple(locale, fc.constantFrom("medium" as const, "long" as const), day, fc.integer({ min: 0, max: 1439 })),
    ([language, length, date, minutes]) => {
      const moment = new Date(date.getTime() + minutes * 60_000);
      const text = moment.toLocaleString(language, { dateStyle: length, timeStyle: "short", timeZone: "UTC" });
      const options = { language, order: dateOrderOf(language), format: "%Y-%m-%dT%H:%M" };
      return [`${language} ${text}`, readMoment(text, options), moment.toISOString().slice(0, 16)];
    },
    0.65,
  );
});

test("hours and minutes in any locale's words are read as their sum or not at all", () => {
  const display = fc.constantFrom("long" as const, "short" as const, "narrow" as const);
  assertRightOrNothing(
    fc.tuple(locale, display, fc.integer({ min: 1, max: 900 })),
    ([language, unitDisplay, minutes]) => {
      const parts = Object.entries({ hour: Math.floor(minutes / 60), minute: minutes % 60 }).filter(([, count]) => count > 0);
      const text = parts.map(([unit, count]) => count.toLocaleString(language, { style: "unit", unit, unitDisplay })).join(" ");
      return [`${language} ${text}`, readDuration(text, "minutes", { language }), minutes];
    },
    0.75,
  );
});

const NUMBERS: [NumberOptions, Record<string, number | undefined>][] = [
  [
    { decimal: ".", unit: "money" },
    {
      "$.99": 0.99,
      "99¢": 0.99,
      "75p": 0.75,
      "-US$5.00": -5,
      "$-5": -5,
      "Rs.500": 500,
      "12,- €": 12,
      "$1.2bn": 1.2e9,
      $5m: 5e6,
      "$12⁹⁹": 12.99,
      "3 pairs for $21.00": 21,
      "Was $10.00 Now $8.00": 8,
      "$8.00 ($0.50/oz)": 8,
      "$8.00 $8.00": 8,
      "Tea - $5": 5,
      "- $5.00": undefined,
      "($5.00)": undefined,
      "$10 $8": undefined,
      "10-20 €": undefined,
      "12€99": 12.99,
      "1.299 €": undefined,
      "Save 20%": undefined,
      "Only 3 left": undefined,
    },
  ],
  [
    { thousands: "," },
    {
      "1.2K views": 1200,
      "1.6 million": 1.6e6,
      "9.5万": 95000,
      "1億2000万": 120e6,
      "2,480[3]": 2480,
      "1,23,456": 123456,
      "(12 reviews)": 12,
      "1½": 1.5,
      "500+": 500,
      "9007199254740991": 2 ** 53 - 1,
      "9007199254740993": undefined,
      "1.250": undefined,
      "1.2.3": undefined,
      "5m": undefined,
      "5 kg": undefined,
      "<1": undefined,
      "▼ 3": undefined,
      "10³": undefined,
      A4: undefined,
      "1e5": undefined,
    },
  ],
  [{ unit: "°C" }, { "21 °C": 21, "−4°C": -4, "70 °F": undefined, "70": undefined }],
  [{ unit: "kg" }, { "2 kilos": 2, "1.5kg": 1.5, "500 g": undefined }],
  [{ range: "start" }, { "£28-33k": 28000, "From £5": 5, "Up to £9": undefined, "£7": 7, "between 3 and 5": 3, "9-5": undefined }],
  [{ range: "end" }, { "£28-33k": 33000, "From £5": undefined, "£5+": undefined, "Up to £9": 9, "10 to 20": 20 }],
  [{ before: "views" }, { "3 replies · 1.2k views": 1200, "1 reply · 1 view": 1, "3 replies": undefined }],
  [{ words: true }, { "star-rating Three": 3, "col-4 starsFour": 4, "four and a half": 4.5, "twenty-one": 21, "one or two": undefined }],
];

for (const [options, readings] of NUMBERS) {
  test(`to-number ${JSON.stringify(options)} accounts for every character`, () => {
    assert.deepEqual(Object.fromEntries(Object.keys(readings).map((text) => [text, readNumber(text, options)])), readings);
  });
}

const MOMENTS: [MomentOptions, Record<string, string | undefined>][] = [
  [{}, { "March 5-12": undefined, "Mar-5-12": "2012-03-05", "Mar 5, 65": undefined, "Feb 28 - March 5, 2024": "2024-02-28" }],
  [{ range: "start" }, { "30 Dec – 2 Jan 2025": "2024-12-30", "29.04.–02.05.2025": "2025-04-29", "Until 3 May 2025": undefined }],
  [{ range: "end" }, { "March 5-12, 2024": "2024-03-12", "5 May 2025": "2025-05-05", "2024-01-05 to 2024-02-01": "2024-02-01" }],
  [
    { format: "%Y-%m-%dT%H:%M" },
    {
      "14 March 2025, 12:15am": "2025-03-14T00:15",
      "March 14, 2025 at 7 p.m.": "2025-03-14T19:00",
      "14.03.2025, 19.30 Uhr": "2025-03-14T19:30",
      "14 mars 2025 à 20h": "2025-03-14T20:00",
      "14 March 2025, 7:30-9:30pm": "2025-03-14T19:30",
      "14 March 2025, 7-9pm": undefined,
      "14 March 2025": undefined,
    },
  ],
  [{ format: "%Y-%m-%dT%H:%M", range: "end" }, { "14 March 2025, 22:00–02:00": "2025-03-15T02:00" }],
  [{ format: "%Y-%m-%dT%H:%M:%SZ" }, { "Tue, 05 Mar 2024 23:00:00 -0800": "2024-03-06T07:00:00Z", "2024-03-05 23:00": undefined }],
  [{ unix: true }, { "1742299800": "2025-03-18", "1742299800000": "2025-03-18", "2025": undefined }],
];

for (const [options, readings] of MOMENTS) {
  test(`to-date ${JSON.stringify(options)} gives the moment or nothing`, () => {
    assert.deepEqual(Object.fromEntries(Object.keys(readings).map((text) => [text, readMoment(text, options)])), readings);
  });
}

test("to-duration adds up the parts, and refuses a range, a month and a clock that could mean two things", () => {
  const readings = { "1h25m": 85, "1 h 30": 90, "1½ hours": 90, PT1H5M: 65, "1:30:00": 90, "1 hour and 5 minutes": 65, "90 sec": 1.5 };
  const refused = ["10-15 min", "1 hour to 90 minutes", "2 months", "3:45", "an hour and 10 minutes", "45"];
  assert.deepEqual(Object.fromEntries(Object.keys(readings).map((text) => [text, readDuration(text, "minutes")])), readings);
  assert.deepEqual(
    refused.filter((text) => readDuration(text, "minutes") !== undefined),
    [],
  );
  assert.equal(readDuration("3:45", "seconds", { clock: "m:ss" }), 225);
});

test("the operations read the words of the lexicon", () => {
  assert.equal(readNumber("15 € invece di 20 €", { unit: "money", language: "it" }), 15);
  assert.equal(readNumber("jusqu’à 30", { range: "start", language: "fr" }), undefined);
  assert.equal(readNumber("jusqu’à 30", { range: "end", language: "fr" }), 30);
  assert.equal(readDate("3 t/m 5 mei 2024", { language: "nl" }), "2024-05-03");
  assert.deepEqual(
    ["de-AT", "en"].map((language) => readNumber("elf", { words: true, language })),
    [11, undefined],
  );
  assert.deepEqual(["https://schema.org/OutOfStock", "nicht mehr lieferbar", "Lieferung"].map(isAboutAvailability), [true, true, false]);
});
