// Every element of the page is made here, and text only ever enters as a text node or an
// attribute's value. So nothing that a user named is read as markup.

export type Child = Node | string | null | undefined | false;
type Attributes = Record<string, string | number | undefined>;

function fill<E extends Element>(element: E, attributes: Attributes, children: Child[]): E {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) element.setAttribute(name, String(value));
  }
  return replace(element, ...children);
}

export function replace<E extends Element>(element: E, ...children: Child[]): E {
  element.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
  return element;
}

export function html<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return fill(document.createElement(tag), attributes, children);
}

export function svg<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): SVGElementTagNameMap[Tag] {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function button(
  label: Child,
  act: () => void,
  attributes: Attributes = {},
): HTMLButtonElement {
  const element = html("button", { type: "button", ...attributes }, label);
  element.addEventListener("click", (event) => {
    // Space presses a button that has the focus, and after a click it should work the player.
    if (event.detail > 0) element.blur();
    act();
  });
  return element;
}

/** A menu keeps the focus only if it is worked by the keys. */
export function onChoice(menu: HTMLSelectElement, act: () => void): void {
  let byPointer = false;
  menu.addEventListener("pointerdown", () => (byPointer = true));
  menu.addEventListener("keydown", () => (byPointer = false));
  menu.addEventListener("change", () => {
    if (byPointer) menu.blur();
    act();
  });
}

/** Hands the user a file. */
export function save(name: string, content: BlobPart, type = "text/plain"): void {
  const href = URL.createObjectURL(new Blob([content], { type }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Calls `draw` whenever the element is shown or changes size. */
export function onResize(element: HTMLElement, draw: () => void): void {
  new ResizeObserver(() => {
    if (element.clientWidth > 0 && element.clientHeight > 0) draw();
  }).observe(element);
}

export const FONT = "system-ui, Helvetica, Arial, sans-serif";

/** The page's text size in pixels, which follows the size of the window. */
export function textSize(): number {
  return parseFloat(getComputedStyle(document.documentElement).fontSize);
}

const ruler = html("canvas").getContext("2d");

export function textWidth(text: string, size: number): number {
  if (!ruler) return text.length * size * 0.6;
  ruler.font = `${size}px ${FONT}`;
  return ruler.measureText(text).width;
}

/** The text, cut short with an ellipsis if it is wider than `width`. */
export function fitted(text: string, size: number, width: number): string {
  if (textWidth(text, size) <= width) return text;
  const letters = [...text].slice(0, 200);
  while (letters.length > 1 && textWidth(`${letters.join("")}…`, size) > width) letters.pop();
  return `${letters.join("")}…`;
}

/** The same for labels that must stay apart: what is cut first is what they have in common. */
export function fittedApart(labels: string[], size: number, width: number): string[] {
  if (labels.every((label) => textWidth(label, size) <= width)) return labels;
  const withoutSharedPart = (label: string) => {
    const twins = labels.filter(
      (other) => fitted(other, size, width) === fitted(label, size, width),
    );
    if (new Set(twins).size < 2) return label;
    let shared = 0;
    while (twins.every((other) => other[shared] === label[shared])) shared++;
    const word = label.slice(0, shared).search(/[^/:,= ]*$/);
    const fitsWhole = textWidth(`…${label.slice(word, shared + 2)}…`, size) <= width;
    const end = label.slice(fitsWhole ? word : Math.max(0, shared - 1));
    // Its start is what tells it from the labels that are not its twins.
    if (twins.length === labels.length) return `…${end}`;
    const room = Math.max(width / 2, width - textWidth(end, size));
    return fitted(label, size, room) + end;
  };
  return labels.map((label) =>
    fitted(labels.length > 200 ? label : withoutSharedPart(label), size, width),
  );
}
