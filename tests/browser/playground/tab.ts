import { untilSettled } from "../settling";

/** A page of either driver. */
export interface Tab {
  goto(address: string): Promise<unknown>;
  evaluate(run: (words: string[]) => unknown, words: string[]): Promise<unknown>;
}

/** Runs in the page. */
function typeAndPress([line, name]: string[]): void {
  const field = document.getElementById("line") as HTMLTextAreaElement;
  field.value = line || field.value;
  field.dispatchEvent(new Event("input"));
  const buttons = document.querySelectorAll<HTMLElement>(".desk button");
  [...buttons].find((it) => it.textContent === name)?.click();
}

/** Runs in the page. Opens that tab, and reads these parts of it. */
function readTab([name, ...selectors]: string[]): string[] {
  const tabs = [...document.querySelectorAll<HTMLElement>("[role=tab]")];
  tabs.find((it) => it.textContent === name)?.click();
  return selectors.map((it) =>
    [...document.querySelectorAll(it)].map((part) => part.textContent).join("\n"),
  );
}

export async function press(tab: Tab, name: string, line = ""): Promise<void> {
  await tab.evaluate(typeAndPress, [line, name]);
  await tab.evaluate(untilSettled, []);
}

export const read = (tab: Tab, ...words: string[]) =>
  tab.evaluate(readTab, words) as Promise<string[]>;
