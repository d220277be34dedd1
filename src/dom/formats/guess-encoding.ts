import { analyse } from "chardet";
import { decodeBuffer, getEncoding } from "encoding-sniffer";

const WESTERN = /^(windows-1252|ISO-8859-1)$/;
const LATIN = /^(windows-125[02478]|ISO-8859-[129])$/;
const SAMPLE_BYTES = 1 << 16;
/** With fewer different bytes above 127, a guess is worse than the web's default. */
const LEAST_DISTINCT_BYTES = 5;
/** On a few words the detector takes Cyrillic for Hebrew and Chinese for Korean. */
const LEAST_FOREIGN_BYTES = 32;
/** The detector's confidence in an encoding that the bytes merely do not contradict. */
const NO_EVIDENCE = 10;
/** How many times more likely than any other reading a guess must be. */
const LEAD = 1.5;
/** Latin encodings share most of their letters, so none is ever far ahead. */
const LATIN_LEAD = 1.2;
/** Below this share of a page, text that cannot be decoded is not worth the loss of the rest. */
const NEGLIGIBLE_SHARE = 0.01;

function standardName(label: string | undefined): string {
  return getEncoding(Buffer.alloc(0), { transportLayerEncodingLabel: label, defaultEncoding: "windows-1252" });
}

/** The guess that decodes the sample with no invalid character, and is well ahead of every guess that gives another text. */
function clearFavourite(guesses: readonly { name: string; confidence: number }[], sample: Buffer): string | undefined {
  const readings = guesses
    // The sample may end in the middle of a character.
    .map((guess) => ({ ...guess, text: decodeBuffer(sample, { userEncoding: standardName(guess.name) }).slice(0, -1) }))
    .filter(({ name, text }) => !LATIN.test(name) && !/[\ufffd\x80-\x9f]/.test(text));
  const [best] = readings;
  const rival = readings.find(({ text }) => text !== best?.text);
  return best && best.confidence >= LEAD * (rival?.confidence ?? NO_EVIDENCE) ? best.name : undefined;
}

/** The encoding of a page that is not UTF-8 and declares nothing, or nothing if any guess would probably garble it. */
export function guessEncoding(bytes: Buffer): string | undefined {
  // Markup drowns the statistics of a language, so the detector sees only the runs of text that have bytes above 127.
  const runs = (bytes.toString("latin1").match(/[^<>"]+/g) ?? []).filter((run) => /[\x80-\xff]/.test(run));
  const sample = runs.join(" ").slice(0, SAMPLE_BYTES);
  const high = sample.replace(/[\0-\x7f\xa0]/g, "");
  if (new Set(high).size < LEAST_DISTINCT_BYTES) return standardName(undefined);
  const sampleBytes = Buffer.from(sample, "latin1");
  const guesses = analyse(sampleBytes).filter(({ confidence }) => confidence > NO_EVIDENCE);
  // Accented letters stand among plain ones, while other scripts fill whole words.
  const foreignBytes = sample.match(/[\x80-\x9f\xa1-\xff]{3,}/g)?.join("").length ?? 0;
  if (foreignBytes * 2 < high.length) {
    const [best] = guesses.filter(({ name, confidence }) => LATIN.test(name) || confidence > 5 * NO_EVIDENCE);
    const western = guesses.find(({ name }) => WESTERN.test(name));
    return standardName(best && best.confidence >= LATIN_LEAD * (western?.confidence ?? NO_EVIDENCE) ? best.name : undefined);
  }
  const best = high.length < LEAST_FOREIGN_BYTES ? undefined : clearFavourite(guesses, sampleBytes);
  return best || foreignBytes < NEGLIGIBLE_SHARE * bytes.length ? standardName(best) : undefined;
}
