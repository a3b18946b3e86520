import type { Recording } from "../base/data";

export interface Operation {
  /** By which its vertex knows it. */
  number: number;
  /** As in `read()`. */
  call: string;
  start: number;
  /** Infinity if it is never answered. */
  end: number;
  result?: string;
  /** Whether it is one of those that no order fits. */
  contradicts?: boolean;
}

/** Each vertex's, in order of their starts. */
export function operationsIn({ operations = [], texts }: Recording, count: number): Operation[][] {
  const all = Array.from({ length: count }, (): Operation[] => []);
  const open = new Map<string, Operation>();
  for (let at = 0; at < operations.length; at += 5) {
    const [time, vertex, number, isResponse, text] = operations.slice(at, at + 5);
    const key = `${vertex} ${number}`;
    if (isResponse) {
      Object.assign(open.get(key) ?? {}, { end: time, result: texts[text] });
    } else {
      const operation = { number, call: texts[text], start: time, end: Infinity };
      open.set(key, operation);
      all[vertex].push(operation);
    }
  }
  return all;
}

export function inWords({ call, result }: Operation): string {
  return result === undefined ? call : `${call} → ${result}`;
}
