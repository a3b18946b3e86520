import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, extname, join } from "node:path";
import type { SiteData } from "../../../harness/web/playground/site";

/** Where scripts/build-playground leaves it. */
export const SITE = join(process.cwd(), "build-playground/site");

export function dataOf(site: string): SiteData {
  const page = readFileSync(join(site, "index.html"), "utf8");
  return JSON.parse(/id="data"[^>]*>(.*)<\/script>/.exec(page)?.[1] ?? "") as SiteData;
}

/** Answers on loopback until the process ends. Returns its address. */
export async function listen(answer: RequestListener): Promise<string> {
  const server = createServer(answer).listen(0, "127.0.0.1");
  await once(server, "listening");
  server.unref().on("connection", (socket) => socket.unref());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
}

/** The plainest of file servers, with the site in a subfolder. It never answers for `withheld`. */
export async function serve(site: string, withheld = /^$/): Promise<string> {
  const types: Record<string, string> = { ".html": "text/html", ".css": "text/css" };
  const address = await listen(({ url = "" }, response) => {
    const name = basename(url.split("?")[0].replace(/\/$/, "/index.html"));
    if (withheld.test(name)) return;
    if (!existsSync(join(site, name))) return void response.writeHead(404).end();
    response.writeHead(200, { "Content-Type": types[extname(name)] ?? "text/plain" });
    response.end(readFileSync(join(site, name)));
  });
  return `${address}course/`;
}
