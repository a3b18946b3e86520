/** Runs in the page. Waits until no run is under way, and what it brought has been drawn. */
export async function untilSettled(): Promise<void> {
  for (let waits = 0; document.body.getAttribute("aria-busy") === "true"; waits++) {
    if (waits > 12_000) throw new Error("the run does not end");
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
}
