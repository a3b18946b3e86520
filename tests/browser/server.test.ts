import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import type { Options, Part } from "../../harness/web/base/data";
import { openLab, resultOf, scratch, shell, write } from "./program";

write("named.txt", "a b\n");
write("private.txt", "secret words\n");
write("mine.py", "open('ran', 'w')\n");
const lab = await openLab("--graph", "named.txt");
const { port } = new URL(lab.address);
after(() => lab.close());

function send(
  path: string,
  body?: string,
  headers: Record<string, string> = {},
): Promise<{ status?: number; text: string }> {
  return new Promise((resolve, reject) => {
    request(
      new URL(path.replace(/^\//, ""), lab.address),
      { method: body === undefined ? "GET" : "POST", headers, agent: false },
      (response) => {
        let text = "";
        response.setEncoding("utf8").on("data", (more: string) => (text += more));
        response.on("end", () => resolve({ status: response.statusCode, text }));
      },
    )
      .on("error", reject)
      .end(body);
  });
}

async function start(options: Options, more: object = {}): Promise<string> {
  return (
    await send(
      "/runs",
      JSON.stringify({ command: "run", options: { protocol: "bfs", ...options }, ...more }),
    )
  ).text;
}

async function finish(run: string): Promise<Part> {
  for (let tries = 0; tries < 3000; tries++, await sleep(20)) {
    const { parts } = JSON.parse((await send(`/runs/${run}/0`)).text) as { parts: Part[] };
    if (parts.at(-1)?.outcome) return Object.assign({}, ...parts) as Part;
  }
  throw new Error("the run did not end");
}

async function errorOf(options: Options, more: object = {}): Promise<string> {
  return (await finish(await start(options, more))).outcome?.result.error ?? "none";
}

test("it listens on the loopback address alone", () => {
  const hex = Number(port).toString(16).toUpperCase().padStart(4, "0");
  const listening = readFileSync("/proc/net/tcp", "utf8").match(
    new RegExp(`\\w+:${hex} 0+:0+ 0A`, "g"),
  );
  assert.deepEqual(listening, [`0100007F:${hex} 00000000:0000 0A`]);
});

test("it answers only its own host and origin", async () => {
  // Through a tunnel, the browser knows the lab by another port.
  for (const host of [`localhost:${port}`, "localhost:9000", "127.0.0.1:9000", "[::1]:9000"]) {
    assert.equal((await send("/cancel", "", { host, origin: `http://${host}` })).status, 200, host);
  }
  assert.equal((await send("/cancel", "", { origin: `http://127.0.0.1:${port}` })).status, 200);
  for (const host of [
    `example.com:${port}`,
    `localhost.example.com:${port}`,
    "localhost:1.example.com",
  ]) {
    assert.equal((await send("/", undefined, { host })).status, 403, host);
  }
  for (const origin of ["http://example.com", "null", "http://127.0.0.1:1"]) {
    assert.equal((await send("/cancel", "", { origin })).status, 403, origin);
  }
  assert.equal((await send("/private.txt")).status, 404);
});

test("it answers only under the secret in its address, which goes nowhere else", async () => {
  const { origin, pathname } = new URL(lab.address);
  const secret = pathname.slice(1, -1);
  assert.match(secret, /^[0-9a-f]{32}$/);
  const other = await openLab();
  const wrong = new URL(other.address).pathname;
  await other.close();
  const run = JSON.stringify({ command: "run", options: { graph: "named.txt", protocol: "bfs" } });
  for (const root of ["/", wrong, `/${secret.slice(0, -1)}/`]) {
    for (const [path, body] of [
      [""],
      ["runs/1/0"],
      ["runs", run],
      ["files", "a"],
      ["cancel", ""],
    ]) {
      const { status, text } = await send(origin + root + path, body);
      assert.equal(status, 403, root + path);
      assert(!text.includes(secret));
    }
  }
  const page = await fetch(lab.address);
  assert.equal(page.headers.get("referrer-policy"), "same-origin");
  assert.equal(page.headers.get("set-cookie"), null);
  const text = await page.text();
  assert(text.includes("named.txt") && !text.includes(secret));
});

test("it opens only the files that its command line named", async () => {
  assert.equal(await errorOf({ graph: "named.txt" }), "none");
  const sample = { command: "sample" };
  const attempts: [Options, object?][] = [
    [{ graph: "private.txt" }],
    [{ graph: "-" }],
    [{ graph: "named.txt", inputs: "private.txt" }],
    [{ graph: "path:2", model: "list-coloring:lists=private.txt" }, sample],
    [{ graph: "path:2", model: "homomorphism:target=private.txt" }, sample],
    [{ graph: "path:2", model: "hardcore", start: "private.txt" }, sample],
    [{ graph: "path:2", model: "hardcore", evidence: "private.txt" }, sample],
  ];
  for (const [options, more] of attempts)
    assert.match(await errorOf(options, more), /uploaded or given to locus lab/);
  assert.match(await errorOf({ model: "private.txt" }, sample), /neither a file nor a model/);
  assert.match(await errorOf({ scenario: "private.txt" }), /does not take/);
});

test("it runs no code and writes no file for the page", async () => {
  const files = { "mine.py": Number((await send("/files", "open('ran', 'w')\n")).text) };
  for (const code of [
    { protocol: "mine.py" },
    { protocol: " EXEC:touch ran" },
    { check: "mine.py" },
  ] as Options[]) {
    assert.match(await errorOf({ graph: "path:2", ...code }, { files }), /cannot name code/);
  }
  for (const option of ["out", "trace", "metrics", "report"]) {
    assert.match(await errorOf({ graph: "path:2", [option]: "ran" }), /does not take/);
  }
  const outside = { command: "run", options: {}, files: { "../ran": files["mine.py"] } };
  const refusal = await send("/runs", JSON.stringify(outside));
  assert.equal(refusal.status, 400);
  assert.match(refusal.text, /cannot be the name/);
  assert.equal((await send("/runs", '{"command":"new","options":{"name":"ran"}}')).status, 400);
  assert(!existsSync(join(scratch, "ran")));
});

test("an upload's mistake is told under the upload's own name", async () => {
  const files = { "bad.gml": Number((await send("/files", "graph [ node [")).text) };
  assert.match(await errorOf({ graph: "bad.gml" }, { files }), /^bad\.gml:1/);
});

test("requests have limits", async () => {
  assert.equal((await send("/files", "x".repeat(9 << 20))).status, 413);
  for (const body of ["", "[]", "[".repeat(100_000), '{"command":"run","options":{"graph":5}}']) {
    assert.equal((await send("/runs", body)).status, 400);
  }
  assert.match(await errorOf({ graph: "path:250001" }), /limit of 250,000 vertices/);
  assert.match(await errorOf({ graph: "complete:3000" }), /limit of 2,000,000 edges/);
});

test("a new run cancels the old, and so does the Stop button", async () => {
  const endless = { graph: "torus:50x50", protocol: "mix", iterations: "1000000000" };
  const old = await start(endless);
  await sleep(100);
  assert.equal(await errorOf({ graph: "path:3" }), "none");
  assert.equal((await send(`/runs/${old}/0`)).text, "null");
  const stopped = await start(endless);
  await send("/cancel", "");
  assert.equal((await finish(stopped)).outcome?.status, 130);
});

test("traffic by round adds up to the command line's totals", async () => {
  const lossy = { loss: "20%", duplicate: "10%", corrupt: "5%" };
  const cases: Options[] = [
    // Under α, a message to a neighbour that is known to have halted is counted but never sent.
    { graph: "petersen", protocol: "bfs", jitter: "900us" },
    { graph: "grid:4x4", ...lossy },
    { graph: "grid:4x4", ...lossy, protocol: "bfs", synchronizer: "beta" },
    { graph: "grid:4x4", ...lossy, protocol: "mix", iterations: "5" },
    { graph: "grid:4x4", ...lossy, protocol: "mix", iterations: "5", synchronizer: "gamma" },
    { graph: "grid:4x4", ...lossy, protocol: "async-bfs" },
    { graph: "grid:50x50", engine: "lockstep" },
  ];
  for (const options of cases) {
    const { traffic, outcome } = await finish(
      await start({ protocol: "luby-mis", seed: "1", ...options }),
    );
    const { messages, bits } = resultOf(outcome?.line ?? "");
    const totals = [0, 1, 2, 3, 4].map((column) =>
      traffic?.rounds.reduce((sum, round) => sum + round[column], 0),
    );
    assert.deepEqual(
      totals,
      [messages?.protocol, messages?.control, messages?.retransmitted, bits.protocol, bits.control],
      outcome?.line,
    );
  }
});

test("acknowledgements count in the round in which they are sent", async () => {
  const options = { graph: "torus:4x4", protocol: "mix", iterations: "20", loss: "10%", seed: "1" };
  const control =
    (await finish(await start(options))).traffic?.rounds.map((round) => round[1]) ?? [];
  assert(control.length >= 20 && control.slice(1, 20).every((count) => count > 0));
  assert(control[0] < control.reduce((a, b) => a + b) / 5);
});

test("a long run's animation is cut short, and its result is not", async () => {
  const { recording, outcome } = await finish(
    await start({ graph: "torus:10x10", protocol: "mix", iterations: "1000" }),
  );
  assert(recording?.cutAt && recording.cutAt < 1e9);
  assert.equal(outcome?.result.rounds, 1000);
});

test("mistakes on its command line are told at once, and Ctrl-C closes it", async () => {
  for (const [options, status, words] of [
    ["--graph missing.gml", 2, /missing\.gml/],
    ["--graph -", 2, /must be a file/],
    ["--burst 3", 2, /no effect/],
    [`--port ${port}`, 3, /cannot listen/],
  ] as const) {
    const outcome = shell(`locus lab ${options}`);
    assert.equal(outcome.status, status, options);
    assert.match(outcome.stderr, words);
  }
  assert.equal(await (await openLab()).close(), 0);
});

test("a report is written whole or not at all", () => {
  write("kept.html", "before");
  assert.equal(shell("locus run --graph path:3 --protocol nothing --report kept.html").status, 2);
  assert.equal(readFileSync(join(scratch, "kept.html"), "utf8"), "before");
  assert.match(
    shell("locus run --graph path:3 --protocol bfs --report notes.txt").stderr,
    /must end in \.html/,
  );
  assert.match(shell("locus run --list --report kept.html").stderr, /no effect/);
});
