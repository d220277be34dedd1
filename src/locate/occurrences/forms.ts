import { squash } from "../../dom/fold.ts";
import { memo } from "../../dom/memo.ts";
import { ancestors, attribute, contains, type Element, type Page } from "../../dom/tree.ts";
import { chosenControl, controlLabel, isRadio } from "../../schema/values/forms.ts";
import { feature } from "../../weights/features.ts";
import type { Occurrence } from "./text.ts";

const controlsOn = memo((page: Page): Element[] => {
  const names = new Set<string | undefined>();
  const isFirstOfGroup = (radio: Element): boolean => {
    const isFirst = !names.has(attribute(radio, "name"));
    names.add(attribute(radio, "name"));
    return isFirst;
  };
  return page.elements.filter((element) => element.tag === "select" || (isRadio(element) && isFirstOfGroup(element)));
});

const choiceOf = memo((control: Element) => {
  const choice = chosenControl(control);
  // A drop-down in which nothing was chosen is only a list of options.
  const isChosen = choice && (isRadio(choice) || attribute(choice, "selected") !== undefined);
  return isChosen ? { element: choice, label: controlLabel(choice), value: attribute(choice, "value") ?? "" } : undefined;
});

/** Whether an element is a choice's option or button, or its label. */
function standsFor(element: Element, choice: Element): boolean {
  const label = [element, ...ancestors(element).slice(0, 3)].find(({ tag }) => tag === "label");
  if (element === choice || !label) return element === choice;
  return contains(label, choice) || attribute(label, "for") === (attribute(choice, "id") ?? "");
}

/** The occurrences with the form controls whose choice is the value. The option itself is then a poor place to read it. */
export function withChoices(occurrences: readonly Occurrence[], scope: Element, value: string | number): Occurrence[] {
  const controls = occurrences.length === 0 ? [] : controlsOn(scope.page).filter((control) => contains(scope, control));
  const wanted = squash(String(value));
  const chosen = controls.flatMap((control) => {
    const choice = choiceOf(control);
    const holds = choice && (squash(choice.label).includes(wanted) || squash(choice.value) === wanted);
    return holds ? { control, choice } : [];
  });
  const marked = occurrences.map((occurrence) =>
    chosen.some(
      ({ control, choice }) =>
        standsFor(occurrence.element, choice.element) || (occurrence.source === "after" && occurrence.element === control),
    )
      ? { ...occurrence, features: [feature("fixedOption")] }
      : occurrence,
  );
  const isWhole = ({ label, value: own }: { label: string; value: string }): boolean =>
    [label, own].some((text) => squash(text) === wanted);
  return [...chosen.map(({ control, choice }): Occurrence => ({ element: control, source: "chosen", whole: isWhole(choice) })), ...marked];
}
