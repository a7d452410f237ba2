import { exec } from 'node:child_process';
import { cp, mkdir, mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { ScarpError } from 'scarp';

const SCARP_ROOT = dirname(createRequire(import.meta.url).resolve('scarp/package.json'));
/** What a game needs of the package. Its `files` field narrows this further. */
const PACKED = ['dist', 'docs', 'template', 'LICENSE', 'README.md'];

/**
 * Makes a Vite project in a new or empty folder, and returns the folder's full path. The project holds this copy of Scarp
 * as a tarball, so it installs on any machine, and after this copy has gone.
 */
export async function createProject(given: string): Promise<string> {
  const folder = resolve(given);
  await checkFolder(folder);
  const scratch = await mkdtemp(join(tmpdir(), 'scarp-create-'));
  try {
    await moveIn(await draftProject(scratch, packageNameOf(folder)), folder);
  } catch (cause) {
    throw new ScarpError('io', `${folder}: the project could not be made (${(cause as Error).message.trim()}).`, {
      cause,
    });
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
  return folder;
}

async function checkFolder(folder: string): Promise<void> {
  const refusal = (cause: string): ScarpError => new ScarpError('bad-usage', `${folder}: ${cause}`);
  if (/[#?]/.test(folder)) throw refusal('Vite cannot build under a path that holds # or ?. Choose one without them.');
  const held = await readdir(folder).catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'ENOENT') return [];
    throw refusal(`this cannot be used as a folder (${error.message.split(',')[0]}). Choose another name.`);
  });
  if (held.length > 0) throw refusal(`the folder is not empty: it holds ${held[0]}. Choose a new or empty one.`);
}

function packageNameOf(folder: string): string {
  const name = basename(folder)
    .toLowerCase()
    .match(/[a-z\d]+/g)
    ?.join('-');
  return name && name !== 'scarp' ? name : 'game';
}

async function draftProject(scratch: string, name: string): Promise<string> {
  const [copy, draft] = [join(scratch, 'scarp'), join(scratch, 'game')];
  // Without its scripts, since packing would otherwise build it again, which an installed copy cannot do.
  const {
    scripts: _,
    devDependencies,
    ...manifest
  } = JSON.parse(await readFile(join(SCARP_ROOT, 'package.json'), 'utf8'));
  for (const part of PACKED) await cp(join(SCARP_ROOT, part), join(copy, part), { recursive: true });
  await writeJson(join(copy, 'package.json'), manifest);

  await cp(join(SCARP_ROOT, 'template'), draft, { recursive: true });
  await mkdir(join(draft, 'vendor'));
  await promisify(exec)('npm pack --loglevel error --pack-destination ../game/vendor', { cwd: copy });
  const [tarball] = await readdir(join(draft, 'vendor'));
  // npm leaves this file out of packages, so the template cannot hold it.
  await writeFile(join(draft, '.gitignore'), 'node_modules\ndist\n');
  await writeJson(join(draft, 'package.json'), {
    name,
    private: true,
    type: 'module',
    scripts: { dev: 'vite', build: 'tsc && vite build', preview: 'vite preview' },
    dependencies: { scarp: `file:vendor/${tarball}` },
    devDependencies: { typescript: devDependencies.typescript, vite: devDependencies.vite },
  });
  return draft;
}

function writeJson(path: string, value: unknown): Promise<void> {
  return writeFile(path, `${JSON.stringify(value, null, 2)}\n`);
}

/** Copies all of the draft or none. A rename would replace a folder that the user's shell may be in. */
async function moveIn(draft: string, folder: string): Promise<void> {
  await checkFolder(folder);
  const firstMade = await mkdir(folder, { recursive: true });
  const names = await readdir(draft);
  try {
    for (const name of names) await cp(join(draft, name), join(folder, name), { recursive: true });
  } catch (error) {
    const written = firstMade ? [firstMade] : names.map((name) => join(folder, name));
    for (const path of written) await rm(path, { recursive: true, force: true });
    throw error;
  }
}
