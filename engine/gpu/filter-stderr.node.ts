import { closeSync, fstatSync, readSync } from 'node:fs';
import { createRequire } from 'node:module';
import { isMainThread } from 'node:worker_threads';

const STDERR = 2;

/** What Node lacks of the C library. */
interface Libc {
  dup(descriptor: number): number;
  dup2(from: number, to: number): number;
  memfdCreate(name: string, flags: number): number;
}

function loadLibc(): Libc | undefined {
  // Threads share their descriptors, so two that swapped them at once could lose standard error for good.
  if (process.platform !== 'linux' || !isMainThread) return undefined;
  try {
    const library = createRequire(import.meta.url)('koffi').load('libc.so.6');
    return {
      dup: library.func('int dup(int)'),
      dup2: library.func('int dup2(int, int)'),
      memfdCreate: library.func('int memfd_create(const char *, unsigned int)'),
    };
  } catch {
    // The package is optional: without it, nothing is filtered.
    return undefined;
  }
}

/** Runs synchronous native code, and passes on what it writes to standard error, less what `unwanted` matches. */
export function filterStderr<Result>(unwanted: RegExp, work: () => Result): Result {
  const libc = loadLibc();
  if (!libc) return work();
  const descriptors = [libc.dup(STDERR), libc.memfdCreate('stderr', 0)];
  const [original, capture] = descriptors;
  const swapped = original >= 0 && libc.dup2(capture, STDERR) >= 0;
  try {
    return work();
  } finally {
    if (swapped) {
      libc.dup2(original, STDERR);
      const written = Buffer.alloc(fstatSync(capture).size);
      readSync(capture, written, { position: 0 });
      const kept = written.toString().replace(unwanted, '');
      if (kept) process.stderr.write(kept);
    }
    for (const descriptor of descriptors) if (descriptor >= 0) closeSync(descriptor);
  }
}
