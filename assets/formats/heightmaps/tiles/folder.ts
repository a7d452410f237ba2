import { filesUnder } from '#platform/assets/formats/heightmaps/peek';
import { extensionsOf, fileExtension, fileKind } from '../../file-kind.js';
import { badFile } from '../../refusals.js';
import { indexInName } from './names.js';

/** Beside files of another kind, a picture that is not named as a tile is a preview. */
function heightmapsAmong(files: readonly string[]): string[] {
  const heightmaps = files.filter((file) => fileKind(file) === 'heightmap');
  const sure = heightmaps.filter((file) => !/^(png|webp)$/.test(fileExtension(file)) || indexInName(file));
  return sure.length > 0 ? sure : heightmaps;
}

export function tilesAmong(files: readonly string[], folder: string): string[] {
  const tiles = heightmapsAmong(files);
  if (tiles.length > 0) return tiles;
  throw badFile(folder, `this folder holds no heightmap tiles (${extensionsOf('heightmap')}).`);
}

/**
 * The paths of the heightmap tiles in a folder and in those within it. There are none for a file, a URL or a baked world,
 * or in a browser.
 */
export async function heightmapTilesIn(folder: string | URL): Promise<string[]> {
  return heightmapsAmong((await filesUnder(folder)) ?? []);
}
