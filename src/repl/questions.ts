import { counted } from "../common/words.ts";
import { answer } from "../workbench/edits.ts";
import { reviewOf, type Question } from "../workbench/review.ts";
import { labelOf } from "../workbench/work.ts";
import type { Command, Session } from "./session.ts";
import { misuse } from "./words.ts";

function showQuestion(session: Session, { about, page, reason, options }: Question): void {
  session.say(`What is ${labelOf(about)} on ${page.name} (page ${session.bench.work.pages.indexOf(page) + 1})? ${reason}`, "yellow");
  session.table(options.map(({ text }, at) => [`  ${at + 1}`, text, { text: at === 0 ? "now" : "", style: "dim" }]));
}

/** After a step: the most useful question, if one is open. */
export async function showFirstQuestion(session: Session, signal: AbortSignal): Promise<void> {
  const [first, ...others] = (await reviewOf(session.bench, signal)).questions;
  if (!first) return;
  showQuestion(session, first);
  const more = others.length > 0 ? ` questions lists ${counted(others.length, "more question")}.` : "";
  session.say(`Type answer and a number, or mark the right value on that page.${more}`, "dim");
}

export const QUESTIONS: readonly Command[] = [
  {
    name: "questions",
    syntax: "",
    summary: "list what selby is unsure of, with the options",
    examples: [],
    async run(session, _, signal) {
      const { questions, doubts } = await reviewOf(session.bench, signal);
      for (const question of questions) showQuestion(session, question);
      const others = doubts.filter(({ page, key }) => !questions.some((question) => question.page === page && question.about === key));
      session.table(others.map(({ page, key, reason }) => [key ? labelOf(key) : "", { text: page.name, style: "dim" }, reason]));
      if (questions.length + doubts.length === 0) session.say("Nothing is in doubt on the open pages.", "dim");
    },
  },
  {
    name: "answer",
    syntax: "OPTION [NAME]",
    summary: "answer the first question, or the one about a field",
    examples: ["answer 2", "answer 1 steps"],
    async run(session, [number, name], signal) {
      const { questions } = await reviewOf(session.bench, signal);
      const named = name === undefined ? undefined : session.key(name).key;
      const question = questions.find(({ key, about }) => !named || named === key || named === about);
      if (!question) throw misuse(`no question is open${name === undefined ? "" : ` about ${name}`}`);
      const option = question.options[Number(number) - 1];
      if (!option) throw misuse(`the question has no option ${number}`, `Give a number from 1 to ${question.options.length}.`);
      await session.bench.apply(answer(question.key.id, question.page, option.value), signal);
      session.say(`Learnt ${labelOf(question.about)} on ${question.page.name}.`, "green");
      await showFirstQuestion(session, signal);
    },
  },
];
