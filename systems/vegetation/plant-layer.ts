import { boulderLayer } from '../../assets/biomes/boulders.js';
import { forestLayer } from '../../assets/plants/forest.js';
import { defineChunkLayer } from '../../components/chunk-layers.js';

export const plants = defineChunkLayer({ ...forestLayer, module: import.meta.url, version: 1 });
export const boulders = defineChunkLayer({ ...boulderLayer, module: import.meta.url, version: 1 });
