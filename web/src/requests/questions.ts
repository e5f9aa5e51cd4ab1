/** The input of the CLI's question tool, which the CLI has checked, and a person's choices in it. */

import type { Choice, Remark } from "../service/drafts";

export interface Question {
  question: string;
  header: string;
  multiSelect?: boolean;
  options: { label: string; description?: string; preview?: string }[];
}

export const NO_CHOICE: Choice = { labels: [], other: "" };

export function withOption(question: Question, choice: Choice, label: string): Choice {
  if (!question.multiSelect) return { labels: [label], other: "" };
  const isChosen = (each: string): boolean => choice.labels.includes(each) !== (each === label);
  return { ...choice, labels: question.options.map((option) => option.label).filter(isChosen) };
}

export function withOther(question: Question, choice: Choice, other: string): Choice {
  return { labels: question.multiSelect ? choice.labels : [], other };
}

export function answerOf({ labels, other }: Choice): string[] {
  return other.trim() ? [...labels, other.trim()] : labels;
}

export function remarksOf(questions: Question[], choices: Choice[]): Remark[] {
  return choices.flatMap((choice, index) => {
    const answer = answerOf(choice).join(", ");
    return answer
      ? { text: `${questions[index]?.question} ${answer}`, typed: choice.other.trim() !== "" }
      : [];
  });
}
