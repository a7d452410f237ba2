import { type Revision, RevisionReceiver } from '../../engine/workers/revisions.js';
import { serve } from '../../engine/workers/serve.js';
import { transferred } from '../../engine/workers/transfer.js';
import type { BiomeInputs } from '../biomes/habitat.js';
import type { HeightField } from '../terrain/height-field.js';
import { buildCoverTile, type TileAddress } from './cover-tile.js';
import { loadMaps, paintFraying, paintPattern } from './layer-images.js';
import type { PaintedPattern } from './patterns.js';
import type { GroundMaps } from './schema.js';

const revisions = new RevisionReceiver();
let inputs: BiomeInputs;

const service = {
  pattern: (pattern: PaintedPattern) => transferred(paintPattern(pattern)),
  maps: async (maps: GroundMaps) => transferred(await loadMaps(maps)),
  fraying: () => transferred(paintFraying()),
  setInputs(given: Revision<BiomeInputs>): void {
    inputs = revisions.unpack(given);
  },
  tile: ({ field, address }: { field: HeightField; address: TileAddress }) =>
    transferred(buildCoverTile(field, inputs, address)),
};
export type GroundService = typeof service;

serve(service);
