// main.js ROOT PARTS SITE [ASSIGNMENT...]: makes the site of the parts that scripts/build-playground
// has compiled.
import { createHash, webcrypto } from "node:crypto";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadPyodide } from "pyodide";
import { Machine, PYTHON_OPTIONS } from "../machine";
import { PYTHON_FILES, type SiteData } from "../site";
import { assignment, copyOf, tutorial } from "./starters";

const [root, parts, site, ...assigned] = process.argv.slice(2);
const PYODIDE = join(root, "node_modules/pyodide");
const OWN_FILES = ["main.js", "style.css", "worker.js", "engine.wasm", "licences.txt"];
const TITLE = "<title>Locus playground</title>";

/** The frame in sandbox.ts is held to this policy too, besides its own. */
const POLICY =
  "default-src 'none'; connect-src 'self'; img-src data:; style-src 'self' 'unsafe-inline'; " +
  "script-src 'self' 'unsafe-inline' 'wasm-unsafe-eval' blob:; worker-src blob:";

function pageWith(data: SiteData): string {
  return `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<link rel="icon" href="data:,">
<link rel="license" href="licences.txt">
${TITLE}
<link rel="stylesheet" href="style.css?${data.version}">
</head>
<body>
<noscript>This page is drawn by a script, which is turned off.</noscript>
<script id="data" type="application/json">${JSON.stringify(data).replaceAll("<", "\\u003c")}</script>
<script src="main.js?${data.version}"></script>
</body>
</html>
`;
}

/** Python starts anew for each run of a user's code, and far sooner from compiled modules. */
async function compileStandardLibrary(target: string): Promise<void> {
  const python = await loadPyodide({ indexURL: PYODIDE });
  python.runPython(`
import importlib.util, marshal, zipfile
with zipfile.ZipFile(zipfile.__loader__.archive) as old, \\
        zipfile.ZipFile("/tmp/new.zip", "w", zipfile.ZIP_DEFLATED) as new:
    for name in old.namelist():
        content = old.read(name)
        if name.endswith(".py"):
            code = compile(content, f"{old.filename}/{name}", "exec")
            name, content = name + "c", importlib.util.MAGIC_NUMBER + bytes(12) + marshal.dumps(code)
        new.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
`);
  writeFileSync(target, python.FS.readFile("/tmp/new.zip"));
}

async function build(): Promise<void> {
  const page = join(site, "index.html");
  const isOurs = existsSync(page) && readFileSync(page, "utf8").includes(TITLE);
  if (!isOurs && existsSync(site) && readdirSync(site).length > 0)
    throw new Error(`${site} holds other files than a playground's; name another folder`);

  const machine = await Machine.start(
    new Uint8Array(readFileSync(join(parts, "engine.wasm"))).buffer,
  );
  const { library, ...menus } = machine.menus;
  const starters = [
    tutorial(readFileSync(join(root, "docs/tutorial.md"), "utf8")),
    ...[undefined, ...library].map((protocol) => copyOf(machine, protocol)),
  ];
  if (assigned.length > 0) {
    machine.addPython(await loadPyodide({ ...PYTHON_OPTIONS, indexURL: PYODIDE }));
    starters.unshift(assignment(machine, assigned));
  }

  const hash = createHash("sha256").update(readFileSync(join(PYODIDE, "package.json")));
  const compiled = join(parts, `python-${hash.copy().digest("hex").slice(0, 12)}.zip`);
  if (!existsSync(compiled)) await compileStandardLibrary(compiled);
  mkdirSync(site, { recursive: true });
  for (const name of PYTHON_FILES)
    cpSync(name.endsWith(".zip") ? compiled : join(PYODIDE, name), join(site, name));
  for (const name of OWN_FILES) {
    cpSync(join(parts, name), join(site, name));
    hash.update(readFileSync(join(parts, name)));
  }
  const version = hash.digest("hex").slice(0, 12);
  const largestUpload = 8 << 20;
  writeFileSync(
    page,
    pageWith({ ...menus, kind: "lab", first: null, largestUpload, version, starters }),
  );
  console.error(
    `The playground is in ${site}. To try it: python3 -m http.server -b 127.0.0.1 -d ${site}`,
  );
}

// Node 18, which Debian has, lacks it as a global.
if (!("crypto" in globalThis)) Object.assign(globalThis, { crypto: webcrypto });
await build().catch((error: Error) => {
  console.error(`build-playground: ${error.message}`);
  process.exitCode = 2;
});
