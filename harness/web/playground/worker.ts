// Runs in the sandbox, which can fetch nothing. So the page sends every file.
import { loadPyodide } from "pyodide";
import type { News } from "../base/data";
import { Machine, type Order, PYTHON_OPTIONS } from "./machine";

declare function importScripts(address: string): void;

export type Message =
  { engine: ArrayBuffer } | { python: Record<string, ArrayBuffer> } | { order: Order };
export type Reply = { news: News } | { wantsPython: true } | { broken: string };

async function pythonFrom(files: Record<string, ArrayBuffer>): ReturnType<typeof loadPyodide> {
  const script = new Blob([files["pyodide.asm.js"]], { type: "text/javascript" });
  importScripts(URL.createObjectURL(script));
  const { fetch } = globalThis;
  const headers = { "Content-Type": "application/wasm" };
  globalThis.fetch = (address) => {
    const name = new URL(address as URL).pathname.slice(1);
    return Promise.resolve(new Response(files[name], { headers }));
  };
  const python = await loadPyodide({ ...PYTHON_OPTIONS, indexURL: "file:///" });
  globalThis.fetch = fetch;
  return python;
}

function serve(port: MessagePort): void {
  const reply = (words: Reply) => port.postMessage(words);
  let machine: Machine;
  const take = async (message: Message) => {
    if ("engine" in message) machine = await Machine.start(message.engine);
    else if ("python" in message) machine.addPython(await pythonFrom(message.python));
    else if (!machine.carryOut(message.order, (news) => reply({ news })))
      reply({ wantsPython: true });
  };
  let queue = Promise.resolve();
  port.onmessage = ({ data }: MessageEvent<Message>) => {
    queue = queue.then(() => take(data)).catch((error) => reply({ broken: String(error) }));
  };
}

addEventListener("message", ({ ports }) => serve(ports[0]), { once: true });
