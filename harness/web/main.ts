/*! Includes D3's force, format and scale modules and their dependencies. Copyright 2010-2021
 * Mike Bostock, under the BSD 3-Clause and ISC licences: https://github.com/d3 */
import { html } from "./base/dom";
import { gallery } from "./plots/figure";
import type { Plot } from "./plots/plot";

const data = JSON.parse(document.getElementById("data")?.textContent ?? "") as { title: string; plots: Plot[]; text: string };
document.title = data.title;
document.body.append(
  html("article", {}, html("h1", {}, data.title), gallery(data.plots), data.text && html("pre", {}, data.text)),
);
