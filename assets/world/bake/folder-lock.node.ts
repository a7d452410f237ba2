// Each bake puts a lock file of its own in the folder, and then looks for others'. Of two that start together, at least
// one sees the other, and no file is ever taken over, so clearing a dead bake's lock cannot let two in.
import { randomUUID } from 'node:crypto';
import { mkdir, readdir, rm, stat, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { messageOf, ScarpError } from '../../../engine/errors.js';
import { pause } from '../../../engine/io/retry.js';
import { keyOf, unlessMissing } from './folder.node.js';

const LOCK = /^bake\.(shared|sole)\.([0-9a-f]+)\.(\d+)\.[0-9a-f-]+\.lock$/;
const HEARTBEAT_MS = 5000;
/** A lock that has not been touched for this long is a dead bake's. It is how one from another machine ends. */
const STALE_MS = 60_000;
const POLL_MS = 200;

export interface LockOptions {
  /** Shared locks let each other in. Shards take them, since they delete nothing and write no tileset. */
  readonly shared: boolean;
  readonly signal?: AbortSignal;
  readonly onWait?: () => void;
}

/** Makes the folder, and waits until no other bake is in the way. Returns the function that unlocks it. */
export async function lockFolder(
  folder: string,
  { shared, signal, onWait }: LockOptions,
): Promise<() => Promise<void>> {
  const machine = keyOf(hostname());
  const own = `bake.${shared ? 'shared' : 'sole'}.${machine}.${process.pid}.${randomUUID()}.lock`;
  const path = join(folder, own);

  async function isInTheWay(name: string, nowMs: number): Promise<boolean> {
    const [, kind, itsMachine, pid] = LOCK.exec(name) ?? [];
    const other = join(folder, name);
    const status = kind && name !== own && (await unlessMissing(other, stat(other)));
    if (!status) return false;
    const dead = nowMs - status.mtimeMs > STALE_MS || (itsMachine === machine && !isRunning(Number(pid)));
    if (dead) await rm(other, { force: true });
    return !dead && !(shared && kind === 'shared');
  }

  async function tryLock(): Promise<boolean> {
    await mkdir(folder, { recursive: true });
    await writeFile(path, '');
    // By the disk's clock, which on a network share is not this machine's.
    const { mtimeMs } = await stat(path);
    const blocked = await Promise.all((await readdir(folder)).map((name) => isInTheWay(name, mtimeMs)));
    if (blocked.includes(true)) await rm(path);
    return !blocked.includes(true);
  }

  for (let tries = 0; !(await tryLock().catch((cause) => refuse(folder, cause))); tries++) {
    if (tries === 0) onWait?.();
    // Two that have each seen the other must not come back together.
    await pause(POLL_MS * (0.5 + Math.random()), signal);
    if (signal?.aborted) throw new ScarpError('cancelled', `The bake into ${folder} was cancelled while it waited.`);
  }
  const heartbeat = setInterval(
    () => writeFile(path, '.', { flag: 'r+' }).catch(() => undefined),
    HEARTBEAT_MS,
  ).unref();
  return async () => {
    clearInterval(heartbeat);
    await rm(path, { force: true });
  };
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

function refuse(folder: string, cause: NodeJS.ErrnoException): never {
  if (cause.code === 'EEXIST' || cause.code === 'ENOTDIR') {
    throw new ScarpError('bad-input', `${folder}: a file is in the way. A world needs a folder.`);
  }
  throw new ScarpError('io', `${folder}: could not be written (${messageOf(cause).split(',')[0]}).`, { cause });
}
