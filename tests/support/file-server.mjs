import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';

/**
 * Serves a folder on 127.0.0.1. `misbehave(name, bytes, response)` sees each request first, and returns true if it has
 * dealt with it. `requests` lists the names asked for.
 */
export async function serveFolder(folder, misbehave = () => false) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const name = decodeURIComponent(new URL(`http://127.0.0.1${request.url}`).pathname).replace(/^\/+/, '');
    requests.push(name);
    const bytes = await readFile(join(folder, name)).catch(() => null);
    if (!misbehave(name, bytes, response)) response.writeHead(bytes ? 200 : 404).end(bytes);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  return { url: `http://127.0.0.1:${server.address().port}/`, requests, close };
}
