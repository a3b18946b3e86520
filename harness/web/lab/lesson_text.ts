import { html } from "../base/dom";
import type { Lesson } from "../lessons/lesson";

/** Text in which *this* is stressed, and a~tilde is a space that no line breaks at. */
function prose(text: string): (Node | string)[] {
  return text
    .replaceAll("~", "\u00a0")
    .split("*")
    .map((piece, index) => (index % 2 === 1 ? html("em", {}, piece) : piece));
}

export function lessonText(
  { title, paragraphs, question }: Lesson,
  isExported: boolean,
): HTMLElement {
  return html(
    "article",
    {},
    html("h1", {}, title),
    ...paragraphs.map((paragraph) => html("p", {}, ...prose(paragraph))),
    html("p", { class: "question" }, html("b", {}, "Try it. "), ...prose(question)),
    isExported &&
      html(
        "p",
        { class: "notice" },
        "These runs are recorded. “Set up” and new faults need the program: locus lab.",
      ),
  );
}
