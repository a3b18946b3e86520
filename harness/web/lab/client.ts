import type { News, Request } from "../base/data";
import { arraysOf } from "./files";

export interface Setup extends Request {
  /** Only the outcome is wanted, so nothing need be recorded. */
  plain?: boolean;
  /** In the playground: a command line to carry out in the place of the options, and its files. */
  typed?: { words: string[]; files: Record<string, string> };
}

/** Yields a command's news until the outcome has come. */
export type Run = (setup: Setup, signal: AbortSignal) => AsyncIterable<News> | Iterable<News>;

/** Where commands run. */
export interface Backend {
  run: Run;
  stop: () => void;
}

/** The path is relative, since the page's own address holds the lab's secret. */
async function ask<Answer>(path: string, signal?: AbortSignal, body?: BodyInit): Promise<Answer> {
  const response = await fetch(path, {
    method: body === undefined ? "GET" : "POST",
    body,
    signal,
  }).catch(() => {
    throw new Error("The lab does not answer. Is locus lab still running?");
  });
  if (!response.ok) throw new Error(await response.text());
  return (await response.json()) as Answer;
}

async function* runOnServer(setup: Setup, signal: AbortSignal): AsyncGenerator<News> {
  const files: Record<string, number> = {};
  for (const [name, file] of Object.entries(arraysOf(setup)))
    files[name] = await ask("files", signal, file);
  const number = await ask<number>("runs", signal, JSON.stringify({ ...setup, files }));
  for (let seen = 0, pause = 4; ; pause = Math.min(pause * 2, 120)) {
    await new Promise((resolve) => setTimeout(resolve, pause));
    const news = await ask<News | null>(`runs/${number}/${seen}`, signal);
    if (!news) throw new Error("Another page has started a run, which cancelled this one.");
    seen += news.parts.length;
    signal.throwIfAborted();
    yield news;
    if (news.parts.some((part) => part.outcome)) return;
  }
}

export const SERVER: Backend = {
  run: runOnServer,
  stop: () => void ask("cancel", undefined, "").catch(() => undefined),
};

/** For the exported lessons, whose runs are in the page, under the lines of lessons/runs.jsonl. */
export function storeOf(stored: Partial<Record<string, News>>): Backend {
  const run: Run = (setup) => {
    const news = stored[JSON.stringify(setup)];
    if (!news)
      throw new Error("This page holds only the lessons' own runs. Others need locus lab.");
    return [news];
  };
  return { run, stop: () => undefined };
}
