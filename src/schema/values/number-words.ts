const ENGLISH =
  "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen";
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");

/** From zero to twelve. They count only on a page in that language, since `elf` and `once` are English words too. */
const OTHER_LANGUAGES: Readonly<Record<string, string>> = {
  de: "null eins|ein|eine zwei drei vier fünf|fuenf sechs sieben acht neun zehn elf zwölf",
  fr: "zéro un|une deux trois quatre cinq six sept huit neuf dix onze douze",
  es: "cero uno|una|un dos tres cuatro cinco seis siete ocho nueve diez once doce",
  it: "zero uno|una due tre quattro cinque sei sette otto nove dieci undici dodici",
  pt: "zero um|uma dois|duas três quatro cinco seis sete oito nove dez onze doze",
  nl: "nul een|één twee drie vier vijf zes zeven acht negen tien elf twaalf",
};

function valueIn(list: string | undefined, word: string): number | undefined {
  const place = list?.split(" ").findIndex((spellings) => spellings.split("|").includes(word)) ?? -1;
  return place < 0 ? undefined : place;
}

function valueOfWord(word: string, language: string | undefined): number | undefined {
  if (TENS.includes(word)) return 20 + 10 * TENS.indexOf(word);
  return valueIn(ENGLISH, word) ?? valueIn(OTHER_LANGUAGES[language?.slice(0, 2) ?? ""], word);
}

/** The words that a page may write for a whole number, or that open a larger one. */
export function numberWordsFor(value: number, language: string | undefined): string[] {
  const lists = [ENGLISH, OTHER_LANGUAGES[language?.slice(0, 2) ?? ""] ?? ""];
  return [...lists.flatMap((list) => list.split(" ")[value]?.split("|") ?? []), TENS[Math.floor(value / 10) - 2] ?? ""].filter(Boolean);
}

/** The text with figures in place of its number words: `four and a half` is `4.5`. Names such as `star-Three` fall into their words. */
export function withFigures(text: string, language: string | undefined): string {
  const words = text
    .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " ")
    .toLowerCase()
    .split(/[\s_-]+/);
  const figures = words.map((word) => word.replace(/\p{L}+/gu, (letters) => String(valueOfWord(letters, language) ?? letters)));
  if (figures.every((figure, at) => figure === words[at])) return text;
  // Beside a number word, the digits of a name such as `col-4` are no rival.
  return figures
    .filter((_, at) => !/^\d+$/.test(words[at] ?? ""))
    .join(" ")
    .replace(/\b([2-9])0 ([1-9])\b/g, "$1$2")
    .replace(/(?<=\d) (?:and a |and )?half\b/, "½");
}
