// Where the playground's commands run: a worker inside a frame. The frame has an origin of its own,
// so code there finds none of the page's storage, and its policy allows no connection at all.
import type { News } from "../base/data";
import { html } from "../base/dom";
import type { Backend, Setup } from "../lab/client";
import { arraysOf } from "../lab/files";
import type { Order } from "./machine";
import { PYTHON_FILES } from "./site";
import type { Message, Reply } from "./worker";

/** Each message ends the frame's worker, and may start another. */
const FRAME = `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; \
script-src 'unsafe-inline' 'wasm-unsafe-eval' blob:; worker-src blob:"><script>
let worker;
onmessage = ({ source, data, ports }) => {
  if (source !== parent) return;
  worker?.terminate();
  worker = data && new Worker(URL.createObjectURL(new Blob([data], { type: "text/javascript" })));
  worker?.postMessage(null, [...ports]);
};
</script>`;

/** The talk with one worker. */
class Session {
  hasPython = false;
  private readonly replies: (Reply | Error)[] = [];
  private wake?: () => void;
  private sent: Promise<void>;
  private readonly port: MessagePort;

  constructor(start: (port: MessagePort) => Promise<void>) {
    const { port1, port2 } = new MessageChannel();
    this.port = port1;
    port1.onmessage = ({ data }: MessageEvent<Reply>) => this.hear(data);
    this.sent = start(port2);
  }

  /** Messages go in the order of these calls. */
  send(make: () => Message | Promise<Message>): void {
    this.sent = this.sent.then(async () => this.port.postMessage(await make()));
    this.sent.catch((error: Error) => this.hear(error));
  }

  async next(): Promise<Reply> {
    while (this.replies.length === 0) await new Promise<void>((wake) => (this.wake = wake));
    const [reply] = this.replies.splice(0, 1);
    if (reply instanceof Error) throw reply;
    return reply;
  }

  end(): void {
    this.port.close();
    this.replies.length = 0;
    this.hear(new Error("Stopped."));
  }

  private hear(reply: Reply | Error): void {
    this.replies.push(reply);
    this.wake?.();
  }
}

function orderOf({ typed, ...setup }: Setup): Order {
  if (typed) return { request: { words: typed.words }, files: typed.files };
  const files = arraysOf(setup);
  return { request: { ...setup, files: Object.keys(files) }, files };
}

export class Sandbox implements Backend {
  private readonly frame = html("iframe", { sandbox: "allow-scripts", srcdoc: FRAME, hidden: "" });
  private readonly loaded = new Promise((resolve) => this.frame.addEventListener("load", resolve));
  private readonly files = new Map<string, Promise<ArrayBuffer>>();
  private session?: Session;
  private isBusy = false;

  /** `version` keeps a browser from using the files of an earlier site. */
  constructor(private readonly version: string) {
    document.body.append(this.frame);
  }

  /** Has a worker with Python ready by the time that it is needed. */
  prepare(): void {
    if (!this.isBusy) this.givePython(this.current());
  }

  stop = (): void => {
    this.session?.end();
    this.session = undefined;
    this.isBusy = false;
    this.frame.contentWindow?.postMessage(null, "*");
  };

  async *run(setup: Setup, signal: AbortSignal): AsyncGenerator<News> {
    if (this.isBusy) this.stop();
    const session = this.current();
    const order = orderOf(setup);
    const stop = () => this.session === session && this.stop();
    this.isBusy = true;
    signal.addEventListener("abort", stop);
    session.send(() => ({ order }));
    let isOver = false;
    try {
      while (!isOver) {
        const reply = await session.next();
        if ("broken" in reply) {
          const isDeep = /call stack|recursion/.test(reply.broken);
          const why = isDeep
            ? "as it recursed too deeply for a browser"
            : "perhaps for lack of memory";
          throw new Error(`The run broke off, ${why}. ${reply.broken}`);
        }
        if ("news" in reply) {
          isOver = reply.news.parts.some((part) => part.outcome);
          yield reply.news;
        } else {
          this.givePython(session);
          session.send(() => ({ order }));
          yield { activity: "loading Python", share: 0, parts: [] };
        }
      }
    } finally {
      signal.removeEventListener("abort", stop);
      if (this.session === session) {
        this.isBusy = false;
        // A user's code may have changed anything there, so no other run will follow it.
        if (!isOver || setup.typed) this.stop();
        if (setup.typed) this.prepare();
      }
    }
  }

  private current(): Session {
    if (this.session) return this.session;
    const session: Session = new Session(async (port) => {
      const [script] = await Promise.all([this.file("worker.js"), this.loaded]);
      if (this.session === session) this.frame.contentWindow?.postMessage(script, "*", [port]);
    });
    const engine = this.file("engine.wasm");
    session.send(async () => ({ engine: await engine }));
    return (this.session = session);
  }

  private givePython(session: Session): void {
    if (session.hasPython) return;
    session.hasPython = true;
    session.send(async () => {
      const files = PYTHON_FILES.map(async (name) => [name, await this.file(name)] as const);
      return { python: Object.fromEntries(await Promise.all(files)) };
    });
  }

  private file(name: string): Promise<ArrayBuffer> {
    const load = async () => {
      const response = await fetch(`${name}?${this.version}`);
      if (!response.ok) throw new Error();
      return response.arrayBuffer();
    };
    const file =
      this.files.get(name) ??
      load().catch(() => {
        this.files.delete(name);
        throw new Error(
          location.protocol === "file:"
            ? "The playground needs a web server. In its folder, try: python3 -m http.server"
            : `${name} could not be loaded. Is the connection down?`,
        );
      });
    this.files.set(name, file);
    file.catch(() => undefined);
    return file;
  }
}
