import { squash } from "../../dom/fold.ts";
import { memo } from "../../dom/memo.ts";
import { ancestors, attribute, contains, type Element, type Page } from "../../dom/tree.ts";
import { controlLabel, isRadio, radioGroup } from "../../schema/values/forms.ts";
import { feature } from "../../weights/features.ts";
import type { Occurrence } from "./text.ts";

/** The drop-down, or the first of the radio buttons, of which an element is the choice. */
function controlChoosing(element: Element): Element | undefined {
  if (isRadio(element) && attribute(element, "checked") !== undefined) return radioGroup(element)[0];
  const isSelected = element.tag === "option" && attribute(element, "selected") !== undefined;
  return isSelected ? ancestors(element).find(({ tag }) => tag === "select") : undefined;
}

const choicesOn = memo(({ elements }: Page) =>
  elements.flatMap((choice) => {
    const control = controlChoosing(choice);
    return control ? { control, choice, label: squash(controlLabel(choice)), value: squash(attribute(choice, "value") ?? "") } : [];
  }),
);

/** Whether an element is a choice's option or button, or its label. */
function standsFor(element: Element, choice: Element): boolean {
  const label = [element, ...ancestors(element).slice(0, 3)].find(({ tag }) => tag === "label");
  if (element === choice || !label) return element === choice;
  return contains(label, choice) || attribute(label, "for") === (attribute(choice, "id") ?? "");
}

/** The occurrences with the form controls whose choice is the value. The option itself is then a poor place to read it. */
export function withChoices(occurrences: readonly Occurrence[], scope: Element, given: string | number): Occurrence[] {
  if (occurrences.length === 0) return [];
  const wanted = squash(String(given));
  const chosen = choicesOn(scope.page).filter(
    ({ control, label, value }) => contains(scope, control) && (label.includes(wanted) || value === wanted),
  );
  const isOption = ({ element, source }: Occurrence): boolean =>
    chosen.some(({ control, choice }) => standsFor(element, choice) || (source === "after" && element === control));
  return [
    ...chosen.map(({ control, label, value }): Occurrence => ({
      element: control,
      source: "chosen",
      whole: label === wanted || value === wanted,
    })),
    ...occurrences.map((occurrence) => (isOption(occurrence) ? { ...occurrence, features: [feature("fixedOption")] } : occurrence)),
  ];
}
