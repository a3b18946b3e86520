// Work as files on the user's disk.
import { strToU8, type Unzipped, unzipSync, zipSync } from "fflate";
import { COMMAND_FILE, isFileName, LARGEST_WORK, type Work } from "./work";

export function zipped({ files, line }: Work): Uint8Array<ArrayBuffer> {
  const all = Object.entries({ ...files, [COMMAND_FILE]: `${line}\n` });
  return new Uint8Array(zipSync(Object.fromEntries(all.map(([name, it]) => [name, strToU8(it)]))));
}

function textOf(name: string, bytes: Uint8Array): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes).replace(/\r\n?/g, "\n");
  } catch {
    throw new Error(`${name} is not text in UTF-8. Save it as that, and open it again.`);
  }
}

function unzipped(name: string, bytes: Uint8Array, admit: (size: number) => boolean): Unzipped {
  try {
    return unzipSync(bytes, {
      filter: (it) =>
        !/(^|\/)(\.|__MACOSX|__pycache__)|\/$/.test(it.name) && admit(it.originalSize),
    });
  } catch (error) {
    const isOfLibrary = error instanceof Error && "code" in error;
    throw isOfLibrary ? new Error(`${name} is damaged, or is no ZIP file.`) : error;
  }
}

function commandIn(script: string): string {
  const line = script.replace(/^\s*#.*$/gm, "").trim();
  if (/^locus (.|\\\n)*$/.test(line)) return line;
  throw new Error(`${COMMAND_FILE} must hold just one command, which begins with locus.`);
}

/** A file of the user's, or what `zipped` made. A ZIP file may have been packed anew in a folder. */
export async function opened(file: File): Promise<Partial<Work>> {
  let room = LARGEST_WORK;
  const admit = (size: number) => {
    if ((room -= size) < 0) throw new Error(`${file.name} holds over 1 MB, which is the most.`);
    return true;
  };
  const isZip = /\.zip$/i.test(file.name);
  if (!isZip || file.size > room) admit(file.size);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const all = isZip ? unzipped(file.name, bytes, admit) : { [file.name]: bytes };
  const work: Partial<Work> & Pick<Work, "files"> = { files: {} };
  for (const [path, content] of Object.entries(all)) {
    const name = path.slice(path.lastIndexOf("/") + 1);
    if (name === COMMAND_FILE) work.line = commandIn(textOf(name, content));
    else if (!isFileName(name)) throw new Error(`${name} needs a plain name, such as mine.py.`);
    else if (name in work.files) throw new Error(`${file.name} holds two files called ${name}.`);
    else work.files[name] = textOf(name, content);
  }
  return work;
}
