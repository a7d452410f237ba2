import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import open from 'open';
import { createApp } from 'scarp';
import { loadCliffStyle } from 'scarp/cliffs';
import { fileKind, loadHeightmap } from 'scarp/formats';
import { openScene, SCENE_NAMES, type Scene, type SceneOptions } from 'scarp/scenes';
import { biomeLayers } from 'scarp/vegetation';
import { cliffSpec } from '../cliff-flags.js';
import { heightmapOptions } from '../heightmap-flags.js';
import { warn } from '../output.js';
import { whole } from '../parse.js';
import { sidecarsOf } from '../server/companions.js';
import { SandboxServer } from '../server/server.js';
import { addSourceFlags, isModule, isWebAddress, locate, type SourceFlags, sceneOptions, tilesOf } from '../source.js';

const DEFAULT_PORT = 5180;
/** A scene that is a page of its own, since it has no world to draw. */
const PATHS_PAGE = 'paths';
const FILE_FIELDS = ['style', 'tile', 'map', 'mask', 'include', 'exclude'] as const;

interface Flags extends SourceFlags {
  readonly port?: number;
  readonly open?: boolean;
}

export function define(command: Command): void {
  command
    .description('serve the sandbox on 127.0.0.1')
    .argument(
      '[source]',
      `a scene (${[...SCENE_NAMES, PATHS_PAGE].join(', ')}), heightmap, folder of tiles, baked world, model or module`,
    )
    .option(
      '--port <number>',
      `0 is any free port (default: ${DEFAULT_PORT}, or any if that is taken)`,
      whole({ min: 0, max: 65535 }),
    )
    .option('--open', 'open the page in the default browser');
  addSourceFlags(command).action(serve);
}

async function serve(given: string | undefined, flags: Flags): Promise<void> {
  const location = locate(given === PATHS_PAGE ? undefined : given);
  await checkInputs(location, flags);
  const server = new SandboxServer();
  const options = await shareArt(server, sceneOptions(flags, location));
  const isLocal = !SCENE_NAMES.includes(location) && !isWebAddress(location);
  const request = isLocal ? await shareSource(server, location, options) : { source: location, options };
  const url = await server.listen(flags.port ?? DEFAULT_PORT, request).catch((error) => {
    if (flags.port !== undefined) throw error;
    return server.listen(0, request);
  });
  const page = given === PATHS_PAGE ? `${url}${PATHS_PAGE}.html` : url;
  console.log(page);
  if (flags.open) await open(page).catch(() => warn('No browser could be started. Open the address above.'));
}

/** Bad input is reported here, with the right exit status, instead of later in the page. */
async function checkInputs(location: string, flags: Flags): Promise<void> {
  await loadCliffStyle(cliffSpec(flags));
  if (flags.biome && flags.biome !== 'none') await biomeLayers(flags.biome);
  const isHeightmap = fileKind(location) === 'heightmap' || (await tilesOf(location));
  if (isHeightmap) await loadHeightmap(location, heightmapOptions(flags));
  else if (fileKind(location) === 'model') await rehearse(await openScene(location, sceneOptions(flags, location)));
  // A module is written for a page, so it is not run here.
  else if (!isModule(location)) await openScene(location);
}

async function rehearse(scene: Scene): Promise<void> {
  const app = await createApp({ plugins: scene.plugins() });
  await scene.setup(app).finally(() => app.dispose());
}

async function shareSource(server: SandboxServer, path: string, options: SceneOptions): Promise<object> {
  const tiles = await tilesOf(path);
  if (!tiles && fileKind(path) !== 'heightmap') return { source: await server.share(path), options };
  const share = (files: readonly string[]): Promise<string[]> => Promise.all(files.map((file) => server.share(file)));
  const files = tiles ?? [path];
  const shared = await share(files);
  // A page cannot list a folder, and would ask for each name that a sidecar might have.
  const sidecars = await share((await Promise.all(files.map(sidecarsOf))).flat());
  const heightmap = { ...options.heightmap, sidecars };
  return { source: shared[0], tiles: tiles && shared, options: { ...options, heightmap } };
}

async function shareArt(server: SandboxServer, options: SceneOptions): Promise<SceneOptions> {
  const share = (name: string): Promise<string> | string =>
    existsSync(name) && name.includes('.') ? server.share(name) : name;
  const cliffs = { ...options.cliffs };
  for (const name of FILE_FIELDS) if (cliffs[name]) cliffs[name] = await share(cliffs[name]);
  if (cliffs.rocks) cliffs.rocks = await Promise.all(cliffs.rocks.map(share));
  return { ...options, cliffs, biome: options.biome && (await share(options.biome)) };
}
