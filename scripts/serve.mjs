// A static server for one page, on loopback.

import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";

/**
 * Serves `file` at `path` and nothing else. It is read at each request, so a rebuild shows on reload.
 * @param {string} file
 * @param {{ path?: string, port?: number }} [where] Any free port by default.
 */
export async function serve(file, { path = "/", port = 0 } = {}) {
  /** @type {string[]} */
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.url ?? "");
    if (request.url !== path) return void response.writeHead(404).end();
    response.writeHead(200, { "Content-Type": "text/html", "Cache-Control": "no-store" });
    response.end(readFileSync(file));
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  const address = /** @type {import("node:net").AddressInfo} */ (server.address());
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${address.port}${path}`, requests, close };
}
