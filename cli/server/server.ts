import { once } from 'node:events';
import { readFile, realpath } from 'node:fs/promises';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname, join, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ScarpError } from 'scarp';
import { isModule } from '../source.js';
import { withCompanions } from './companions.js';
import { addressOf, fileAt } from './file-addresses.js';
import { withEntryAddresses } from './modules.js';

const HOST = '127.0.0.1';
const SITE = fileURLToPath(new URL('../../site', import.meta.url));
/** A file that a bake writes, with its world's folder. Whatever else lies there is the user's own. */
const WORLD_FILE =
  /^(.*?[/\\])(?:tileset\.json|(?:chunks|ground|art|tiles)[/\\][\w-]+\.[0-9a-f]{16}\.[0-9a-f]{8}\.\w+)$/;
const MEDIA_TYPES: Readonly<Record<string, string>> = {
  '.html': 'text/html; charset=utf-8',
  '.css': 'text/css',
  '.js': 'text/javascript',
  '.mjs': 'text/javascript',
  '.json': 'application/json',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
};

async function isWithin(folder: string, path: string): Promise<boolean> {
  // The root of a drive or of a share ends in a separator already, and `join` leaves just one.
  return (await realpath(path)).startsWith(join(await realpath(folder), sep));
}

/** Serves the built sandbox, and only those of the user's files that it is told to share. */
export class SandboxServer {
  readonly #files = new Set<string>();
  readonly #server = createServer((request, response) => void this.#answer(request, response));
  #request = '{}';

  /** Shares a file with its companions, or the baked world in a folder. Returns the path on the server. */
  async share(path: string): Promise<string> {
    for (const file of await withCompanions(path)) this.#files.add(file);
    return addressOf(path);
  }

  /** Starts to serve a page that opens `request`, and returns its URL. Port 0 is any free one. */
  async listen(port: number, request: unknown): Promise<string> {
    this.#request = JSON.stringify(request);
    try {
      await once(this.#server.listen(port, HOST), 'listening');
    } catch (cause) {
      const reason = (cause as NodeJS.ErrnoException).code === 'EADDRINUSE' ? 'is in use' : 'cannot be opened';
      throw new ScarpError('io', `Port ${port} ${reason}. Choose another with --port.`, { cause });
    }
    return `http://${HOST}:${(this.#server.address() as AddressInfo).port}/`;
  }

  async #answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    // Any other name means that a foreign site has pointed its own at this machine, to read the user's files.
    const isLocal = /^(127\.0\.0\.1|localhost)(:\d+)?$/.test(request.headers.host ?? '');
    const content = isLocal ? await this.#contentOf(request.url ?? '/').catch(() => undefined) : undefined;
    response.writeHead(content ? 200 : isLocal ? 404 : 403, {
      'content-type': MEDIA_TYPES[content?.extension ?? ''] ?? 'application/octet-stream',
      // The page's progress bars need the length.
      'content-length': Buffer.byteLength(content?.body ?? ''),
      'cache-control': 'no-cache',
      // Another site could otherwise include a shared module as a script, or a texture as an image.
      'cross-origin-resource-policy': 'same-origin',
      'x-content-type-options': 'nosniff',
    });
    response.end(content?.body);
  }

  async #contentOf(url: string): Promise<{ extension: string; body: string | Buffer } | undefined> {
    const { pathname } = new URL(url, `http://${HOST}`);
    if (pathname === '/source.json') return { extension: '.json', body: this.#request };
    const path = await this.#fileFor(pathname);
    if (!path) return undefined;
    const bytes = await readFile(path);
    const body = this.#files.has(path) && isModule(path) ? await withEntryAddresses(String(bytes)) : bytes;
    return { extension: extname(path).toLowerCase(), body };
  }

  async #fileFor(pathname: string): Promise<string | undefined> {
    const path = fileAt(pathname);
    if (!path) {
      const page = join(SITE, pathname === '/' ? 'index.html' : pathname);
      return (await isWithin(SITE, page)) ? page : undefined;
    }
    if (this.#files.has(path)) return path;
    const world = WORLD_FILE.exec(path)?.[1];
    const isShared = world && (this.#files.has(resolve(world)) || this.#files.has(join(world, 'tileset.json')));
    return isShared && (await isWithin(world, path)) ? path : undefined;
  }
}
