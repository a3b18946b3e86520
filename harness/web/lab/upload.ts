import { button, type Child, html, replace } from "../base/dom";
import { bytesOf, keepFile, keptFile } from "./files";
import { openSketch } from "./sketch";

/** What a table may be for, by the words that offer it. */
const USES = {
  "the graph": "graph",
  inputs: "inputs",
  "colour lists": "lists",
  changes: "changes",
} as const;
export type Use = (typeof USES)[keyof typeof USES] | "model";

/** The buttons that bring a file, and a place for what must be asked or said of it. */
export function fileButtons(largest: number, use: (how: Use, name: string) => void): Child[] {
  const picker = html("input", { type: "file", hidden: "" });
  const question = html("div", { class: "asked", role: "alert" });
  const take = async (file: File) => {
    if (file.size > largest) {
      replace(question, `Over ${largest >> 20} MiB: name it on the command line of locus lab.`);
      return;
    }
    // On a command line a bare "petersen" would be the generator, and "-" standard input.
    const name = /^[^:]*\.[^:]*$/.test(file.name)
      ? file.name
      : `${file.name.replace(/:/g, "_")}.txt`;
    const bytes = await bytesOf(file);
    const answer = (how: Use) => {
      const lasts = keepFile(name, bytes);
      use(how, name);
      if (!lasts)
        document.querySelector(".asked")?.append(`${name} is too large to outlast a reload.`);
    };
    if (!/\.(csv|tsv|txt)$/i.test(name))
      return answer(/\.(uai|cnf)$/i.test(name) ? "model" : "graph");
    const offers = Object.entries(USES).map(([words, how]) => button(words, () => answer(how)));
    replace(question, html("span", {}, `Use ${name} as`), ...offers);
  };
  picker.addEventListener("change", () => {
    const file = picker.files?.[0];
    if (!file) return;
    take(file)
      .catch(() => replace(question, `${file.name} cannot be read.`))
      // Or the same file, once edited, could not be chosen again.
      .finally(() => (picker.value = ""));
  });
  const draw = () =>
    openSketch(keptFile("drawn.gml") ?? "", (gml) => {
      keepFile("drawn.gml", gml);
      use("graph", "drawn.gml");
    });
  return [
    html("span"),
    html(
      "div",
      { class: "field" },
      picker,
      button("Upload", () => picker.click()),
      button("Draw", draw),
    ),
    question,
  ];
}
