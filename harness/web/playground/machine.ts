// The engine and Python, side by side. It runs in a worker, and under Node while the site is built.
import createEngine, { type Engine, type PageCalls } from "locus-engine";
import type { PyodideAPI } from "pyodide";
import type { PyBuffer } from "pyodide/ffi";
import boot from "../../../python/boot.py";
import browser from "../../../python/browser.py";
import type { News } from "../base/data";
import type { SiteData } from "./site";

const FOLDER = "/locus-playground";
const SIGINT = 2;

/** Sets aside what Python would take from the machine, as Locus does for a child process. */
export const PYTHON_OPTIONS = { env: { PYTHONHASHSEED: "0" }, jsglobals: {} };

export interface Order {
  /** For locus_serve. */
  request: object;
  files: Record<string, string | Uint8Array>;
}

/** The class Hosts of python/browser.py. */
interface Hosts {
  start(orders: string): void;
  ask(host: number, speaker: number, request: Uint8Array): PyBuffer;
  end(host: number): void;
}

/** Python looks here for a signal every few instructions, and gets four a second. */
function alarmClock(): Uint8Array {
  let [looks, due] = [0, 0];
  return Object.defineProperty({} as Uint8Array, 0, {
    get() {
      if (++looks % 256 > 0 || performance.now() < due) return 0;
      due = performance.now() + 250;
      return SIGINT;
    },
    set() {},
  });
}

export class Machine {
  private engine!: Engine;
  private hosts?: Hosts;
  private lacksPython = false;
  private tell?: (news: News) => void;

  static async start(wasmBinary: ArrayBuffer): Promise<Machine> {
    const machine = new Machine();
    machine.engine = await createEngine({ wasmBinary, locateFile: String, page: machine.calls() });
    machine.engine.FS.mkdir(FOLDER);
    machine.engine.FS.chdir(FOLDER);
    return machine;
  }

  get menus(): SiteData & { library: string[] } {
    return JSON.parse(this.engine.UTF8ToString(this.engine._locus_menus())) as Machine["menus"];
  }

  addPython(python: PyodideAPI): void {
    const { engine } = this;
    const FS = python.FS as typeof python.FS & {
      filesystems: { PROXYFS: Emscripten.FileSystemType };
    };
    FS.mkdir(FOLDER);
    for (const root of [FOLDER, "/tmp"])
      FS.mount(FS.filesystems.PROXYFS, { root, fs: engine.FS }, root);
    FS.chdir(FOLDER);
    const write = (bytes: Uint8Array) => {
      const room = engine._locus_print_room(bytes.length);
      if (room) engine.HEAPU8.set(bytes, room);
      return bytes.length;
    };
    python.setStdout({ write });
    python.setStderr({ write });
    // The file names keep these modules out of users' tracebacks.
    const load = python.runPython(`
def load(name, source):
    import sys, types
    module = sys.modules[name] = types.ModuleType(name)
    exec(compile(source, f"<locus {name}>", "exec"), vars(module))
    return module
load`) as (name: string, source: string) => { Hosts: (sources: string) => Hosts };
    load("boot", boot);
    const hosts = load("browser", browser).Hosts(
      engine.UTF8ToString(engine._locus_python_package()),
    );
    // Each look at an attribute would make a new proxy.
    this.hosts = { start: hosts.start, ask: hosts.ask, end: hosts.end }; // eslint-disable-line @typescript-eslint/unbound-method
    python.setInterruptBuffer(alarmClock());
  }

  /** Returns false, with no outcome told, if the order needs Python and that is not here yet. */
  carryOut({ request, files }: Order, tell: (news: News) => void): boolean {
    const { engine } = this;
    for (const name of Object.keys(this.files())) engine.FS.unlink(name);
    for (const [name, content] of Object.entries(files)) engine.FS.writeFile(name, content);
    const before = this.files();
    this.lacksPython = false;
    this.tell = (news) => {
      if (news.parts.some((part) => part.outcome)) {
        const written = Object.entries(this.files()).filter(
          ([name, text]) => text !== before[name],
        );
        news.parts.unshift({ written: Object.fromEntries(written) });
      }
      if (!this.lacksPython) tell(news);
    };
    const text = engine.stringToNewUTF8(JSON.stringify(request));
    engine._locus_serve(text);
    engine._free(text);
    return !this.lacksPython;
  }

  private files(): Record<string, string> {
    const { FS } = this.engine;
    const names = FS.readdir(".").filter((name) => FS.isFile(FS.stat(name).mode));
    const textOf = (name: string) => withoutFolder(new TextDecoder().decode(FS.readFile(name)));
    return Object.fromEntries(names.map((name) => [name, textOf(name)]));
  }

  private calls(): PageCalls {
    return {
      tell: (news) =>
        this.tell?.(JSON.parse(withoutFolder(this.engine.UTF8ToString(news))) as News),
      start_python: (orders) => {
        this.hosts?.start(this.engine.UTF8ToString(orders));
        this.lacksPython = !this.hosts;
        return !this.lacksPython;
      },
      ask_python: (host, speaker, request, size) => {
        const { engine } = this;
        const bytes = engine.HEAPU8.subarray(request, request + size);
        const answer = (this.hosts as Hosts).ask(host, speaker, bytes);
        const view = answer.getBuffer("u8");
        // This may grow the memory, and so replace HEAPU8.
        const room = engine._locus_answer_room(view.data.length);
        engine.HEAPU8.set(view.data, room);
        view.release();
        answer.destroy();
      },
      end_python: (host) => this.hosts?.end(host),
    };
  }
}

/** Users know their files by their names alone. */
function withoutFolder(text: string): string {
  return text.replaceAll(`${FOLDER}/`, "");
}
