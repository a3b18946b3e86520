// Okabe and Ito's colours, which stay apart under the common kinds of colour blindness. Colour is
// never the only cue: values are also written out, and series and packets differ in shape.

export const INK = "#16202a";
export const MUTED = "#55616d";
export const FAINT = "#dde2e7";
export const WIRE = "#a9b3bd";
export const PAPER = "#ffffff";
export const BLUE = "#0072b2";
export const VERMILION = "#d55e00";
export const GREEN = "#009e73";
export const ORANGE = "#e69f00";
export const PURPLE = "#cc79a7";
export const SKY = "#56b4e9";
export const YELLOW = "#f0e442";

const SERIES = [BLUE, VERMILION, GREEN, INK, PURPLE, ORANGE, SKY, "#882255", "#999933", "#8c8c8c"];

export function seriesColour(index: number): string {
  // Turning by the golden angle never comes back to a hue.
  return SERIES[index] ?? `hsl(${((index * 137.508) % 360).toFixed(1)}, 65%, 42%)`;
}

export interface Swatch {
  fill: string;
  text: string;
}

const light = (fill: string): Swatch => ({ fill, text: INK });
const dark = (fill: string): Swatch => ({ fill, text: PAPER });

export const UNSET = light("#e9ecef");
export const BINARY = [light(PAPER), dark(BLUE)];
/** Of a client's operation. */
export const OUTCOMES: Partial<Record<string, Swatch>> = {
  ok: light("#a8e6cf"),
  fail: dark("#b84f00"),
  "?": light("#bbbbbb"),
};
// After the first seven come darker and paler tones, which differ from those in lightness.
export const VALUES = [
  light(YELLOW),
  dark(BLUE),
  light(ORANGE),
  dark("#00805d"),
  light(SKY),
  dark("#b84f00"),
  light(PURPLE),
  dark("#332288"),
  light("#cceeff"),
  dark("#882255"),
  light("#ccddaa"),
  dark("#555555"),
  light("#ffcccc"),
  dark("#225522"),
  light("#bbbbbb"),
  dark("#666633"),
];
