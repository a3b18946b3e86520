// What scripts/build-playground gives the bundler besides the sources.

declare module "*.py" {
  const source: string;
  export default source;
}

/** harness/commands/playground/page_calls.hpp explains the calls. */
declare module "locus-engine" {
  export interface PageCalls {
    tell(news: number): void;
    start_python(orders: number): boolean;
    ask_python(host: number, speaker: number, request: number, size: number): void;
    end_python(host: number): void;
  }

  export interface Engine {
    HEAPU8: Uint8Array;
    FS: {
      mkdir(path: string): void;
      chdir(path: string): void;
      readdir(path: string): string[];
      stat(path: string): { mode: number };
      isFile(mode: number): boolean;
      readFile(path: string): Uint8Array;
      writeFile(path: string, content: string | Uint8Array): void;
      unlink(path: string): void;
    };
    UTF8ToString(address: number): string;
    stringToNewUTF8(text: string): number;
    _free(address: number): void;
    _locus_serve(request: number): void;
    _locus_menus(): number;
    _locus_python_package(): number;
    _locus_answer_room(size: number): number;
    _locus_print_room(size: number): number;
  }

  export default function createEngine(options: {
    wasmBinary: ArrayBuffer;
    locateFile: (name: string) => string;
    page: PageCalls;
  }): Promise<Engine>;
}
