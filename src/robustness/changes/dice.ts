import { hash } from "../../common/hash.ts";
import { memo } from "../../dom/memo.ts";
import { classNames, type Element, type Page } from "../../dom/tree.ts";
import { lastingName } from "../../page/names.ts";

const slots: (page: Page) => readonly number[] = memo((page) => {
  const found: number[] = [];
  for (const element of page.elements) {
    found.push(hash(`${found[element.parent!.index]} ${element.tag} ${classNames(element).map(lastingName).find(Boolean)}`));
  }
  return found;
});

/** An element's place in the site's template: the same for the same part of every record. */
export function templatePlaceOf(element: Element): number {
  return slots(element.page)[element.index]!;
}

/** Seeded choices that depend on their subject alone. So one class or one slot fares the same everywhere, as under a new template. */
export class Dice {
  readonly #seed: string;

  constructor(seed: string) {
    this.#seed = seed;
  }

  chance(subject: string | number, probability: number): boolean {
    return this.#roll(`chance ${subject}`) < probability;
  }

  pick<T>(subject: string | number, choices: readonly T[]): T | undefined {
    return choices[Math.floor(this.#roll(`pick ${subject}`) * choices.length)];
  }

  /** Six characters, as a build tool would make them. */
  token(subject: string | number): string {
    return `x${this.#roll(`token ${subject}`).toString(36).slice(2, 7)}`;
  }

  #roll(subject: string): number {
    return hash(`${this.#seed} ${subject}`) / 2 ** 32;
  }
}
