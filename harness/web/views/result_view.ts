import type { Outcome } from "../base/data";
import { button, type Child, html, save } from "../base/dom";

export function commandLines(lines: string[]): Child[] {
  const text = lines.join("\n");
  const copy = button("Copy", () => void navigator.clipboard.writeText(text));
  return [
    html("h3", {}, "The same on the command line ", copy),
    html("pre", { class: "line" }, text),
  ];
}

/** `files` are those that the command line needs and that exist only in this page. */
export function resultView(
  { line, scenario, summary, result }: Outcome,
  files: Record<string, BlobPart> = {},
): HTMLElement {
  const saveButton = (name: string, content: BlobPart) =>
    button(`Save ${name}`, () => save(name, content));
  return html(
    "div",
    { class: "result" },
    ...commandLines([line]),
    html("h3", {}, "What it prints"),
    html("pre", { class: "summary" }, summary + (result.error ? `locus: ${result.error}\n` : "")),
    html(
      "h3",
      {},
      "As a scenario ",
      ...Object.entries({ "scenario.toml": scenario, ...files }).map(([name, file]) =>
        saveButton(name, file),
      ),
    ),
    html("pre", { class: "scenario" }, scenario),
  );
}
