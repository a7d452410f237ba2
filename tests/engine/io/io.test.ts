import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readBytes } from '../../../engine/io/read.node.js';
import { writeWhole } from '../../../engine/io/write.node.js';
import { scratchFolder } from '../../support/cli.js';

test('a path with spaces, accents and URL characters is written and read back', async () => {
  const path = join(scratchFolder(), 'Höhe #1', '50% é?.r16');
  await writeWhole(path, new Uint8Array([1, 2, 3]));
  expect([...(await readBytes(path))]).toEqual([1, 2, 3]);
});

test('a missing file is bad input that names the file', async () => {
  const path = join(scratchFolder(), 'gone.asc');
  await expect(readBytes(path)).rejects.toMatchObject({ code: 'bad-input', message: expect.stringContaining(path) });
});

test('a failed write leaves nothing behind', async () => {
  const folder = scratchFolder();
  mkdirSync(join(folder, 'taken'));
  await expect(writeWhole(join(folder, 'taken'), 'text')).rejects.toMatchObject({ code: 'io' });
  expect(readdirSync(folder)).toEqual(['taken']);
});

test("a server's failure is worth retrying, and a missing page is not", async () => {
  const server = createServer((request, response) => response.writeHead(Number(request.url.slice(1))).end());
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => server.close().closeAllConnections());
  const ask = (status) => readBytes(`http://127.0.0.1:${server.address().port}/${status}`);
  await expect(ask(500)).rejects.toMatchObject({ retryable: true });
  await expect(ask(404)).rejects.toMatchObject({ retryable: false });
});

test("a site's own page, sent for a wrong path, is not taken for the file", async () => {
  await expect(readBytes('data:text/html;charset=utf-8,<!doctype html>')).rejects.toMatchObject({
    retryable: false,
    message: expect.stringContaining('a web page (text/html) instead. Check the path.'),
  });
});

test('writing to a link changes the file that it points to', async () => {
  const [file, link] = ['file', 'link'].map((name) => join(scratchFolder(), name));
  writeFileSync(file, 'old');
  symlinkSync(file, link);
  await writeWhole(link, 'new');
  expect(readFileSync(file, 'utf8')).toBe('new');
});

test('writing to a pipe feeds its reader, and leaves it a pipe', async () => {
  const pipe = join(scratchFolder(), 'pipe');
  execFileSync('mkfifo', [pipe]);
  const [text] = await Promise.all([readFile(pipe, 'utf8'), writeWhole(pipe, 'text')]);
  expect([text, statSync(pipe).isFIFO()]).toEqual(['text', true]);
});

test.each([import.meta.url, 'data:,text'])('an aborted read is cancelled, and not a failure (%#)', async (url) => {
  await expect(readBytes(url, AbortSignal.abort())).rejects.toMatchObject({ code: 'cancelled' });
});

test('a malformed URL is bad input', async () => {
  await expect(readBytes('http://')).rejects.toMatchObject({ code: 'bad-input' });
});
