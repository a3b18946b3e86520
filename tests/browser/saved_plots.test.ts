// A saved plot must look the same outside the browser, where a paper or a slide takes it as a PDF.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { launch } from "./chromium";
import { scratch, shell, write } from "./program";
import { Visit } from "./visit";

const browser = await launch();
after(() => browser.close());

/** Converts the SVG, and returns the PDF's text and a picture of it. */
function throughPdf(svg: string): { text: string; picture: string } {
  write("plot.svg", svg);
  const { status, stdout, stderr } = shell(
    "rsvg-convert -f pdf -o plot.pdf plot.svg && pdftoppm -png -r 96 -singlefile plot.pdf plot && pdftotext -raw plot.pdf -",
  );
  assert.deepEqual([status, stderr], [0, ""]);
  const picture = readFileSync(join(scratch, "plot.png")).toString("base64");
  return { text: stdout, picture: `data:image/png;base64,${picture}` };
}

/**
 * With a box of its place, size and colour for each text. Letters cannot be compared: the browser
 * and the converter may each take another font from the SVG's list, if the machine has several.
 */
function withoutLetters(svg: string): string {
  return svg.replace(/<text\b([^>]*?)(\/>|>.*?<\/text>)/gs, '<rect$1 width="1em" height="0.5em"/>');
}

/** The share of small squares whose mean colour differs from what the browser draws of the SVG. */
function difference(visit: Visit, svg: string, picture: string): Promise<number> {
  const sources = [`data:image/svg+xml,${encodeURIComponent(svg)}`, picture];
  return visit.page.evaluate(async (both) => {
    const [ours, theirs] = await Promise.all(
      both.map(async (src) => {
        const image = Object.assign(new Image(), { src });
        await image.decode();
        const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
        if (!pen) throw new Error("no canvas");
        pen.drawImage(image, 0, 0);
        const { data, width, height } = pen.getImageData(0, 0, image.width, image.height);
        const [side, columns] = [20, Math.ceil(width / 20) + 1];
        const means = new Map<number, number>();
        for (let pixel = 0; pixel < width * height; pixel++) {
          const [x, y] = [pixel % width, Math.floor(pixel / width)];
          const square = Math.floor(y / side) * columns + Math.floor(x / side);
          for (let channel = 0; channel < 3; channel++) {
            const ink = (255 - data[4 * pixel + channel]) / side ** 2;
            means.set(3 * square + channel, (means.get(3 * square + channel) ?? 0) + ink);
          }
        }
        return means;
      }),
    );
    const unlike = [...ours].filter(([key, ink]) => Math.abs(ink - (theirs.get(key) ?? 0)) > 12);
    return unlike.length / ours.size;
  }, sources);
}

const SWEEP = `seed = 1
protocol = "bfs"
graph = "path:4"
repetitions = 3
loss = ["1%", "20%"]
delay = ${JSON.stringify(Array.from({ length: 12 }, (_, at) => `${at + 1}ms`))}
[[plot]]
x = "loss"
y = "virtual_ms"
log-y = true
`;

const PLOTS = [
  {
    command: "verify --graph cycle:4 --model hardcore:lambda=0.5 --seed 1",
    words: ["Frequencies after", "share of the samples", "exact"],
  },
  {
    command: "count --graph grid:3x3 --model independent-set --method sandwich --seed 1",
    words: ["The cooling schedule", "inverse temperature β"],
  },
  { command: `sweep ${write("many.toml", SWEEP)}`, words: ["virtual_ms", "delay 12ms"] },
  {
    command: "run --graph path:5 --protocol bfs --loss 30% --seed 1",
    tab: "Space–time",
    words: ["sent again", "virtual time (ms)"],
  },
];

for (const { command, tab, words } of PLOTS) {
  test(`a saved plot of ${command.split(" ")[0]} becomes a PDF with the same words and shapes`, async () => {
    const visit = await Visit.toReport(browser, command);
    if (tab) await visit.click(tab, "tab");
    const svg = await visit.download("Save SVG");
    const { text } = throughPdf(svg);
    for (const word of words)
      assert(text.replace(/\s/g, "").includes(word.replace(/ /g, "")), text);
    const shapes = withoutLetters(svg);
    const differenceOf = (saved: string) => difference(visit, shapes, throughPdf(saved).picture);
    assert((await differenceOf(shapes)) < 0.01);

    // As if its colours, or the sizes of its texts, had been left to the page's style sheet.
    assert((await differenceOf(shapes.replace(/ (fill|stroke)="#(?!fff)\w+"/g, ""))) > 0.02);
    assert((await differenceOf(shapes.replace(/ font-size="[^"]*"/g, ' font-size="6"'))) > 0.02);
    await visit.end();
  });
}
