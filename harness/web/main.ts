/*! Includes D3's force, format and scale modules and their dependencies. Copyright 2010-2021
 * Mike Bostock, under the BSD 3-Clause and ISC licences: https://github.com/d3 */
import type { PageData, Part } from "./base/data";
import { html } from "./base/dom";
import { SERVER, storeOf } from "./lab/client";
import { Lab } from "./lab/lab";
import { gallery } from "./plots/figure";
import { RunBoard } from "./views/run_board";

function showReport(parts: Part[]): void {
  const outcome = parts.at(-1)?.outcome;
  const board = new RunBoard(outcome?.command === "verify" ? "Samples" : undefined);
  for (const part of parts) board.take(part);
  if (board.player?.story.length) board.look({});
  const { model, graph } = outcome?.options ?? {};
  const subject = [outcome?.result.protocol ?? outcome?.result.workload, model, graph]
    .filter((name) => name !== undefined)
    // A file's folder would push its name out of sight.
    .map((name) => name.replace(/^[^:]*\//, ""))
    .join(" · ");
  document.title = `locus ${outcome?.command}: ${subject}`;
  document.body.append(
    html(
      "header",
      {},
      html("span", { class: "brand" }, `locus ${outcome?.command}`),
      html("h1", {}, subject),
      board.tabs,
    ),
    html("main", {}, board.element),
  );
  addEventListener("keydown", (event) => board.onKey(event));
}

const data = JSON.parse(document.getElementById("data")?.textContent ?? "") as PageData;
document.body.className = data.kind;
if (data.kind === "lab" || data.kind === "lessons") {
  new Lab(data, data.kind === "lab" ? SERVER : storeOf(data.stored)).open();
} else if (data.kind === "report") {
  showReport(data.parts);
} else {
  document.title = data.title;
  document.body.append(html("h1", {}, data.title), gallery(data.plots), html("pre", {}, data.text));
}
