import { riverLayer } from '../../../assets/world/layers/river-layer.js';
import { defineChunkLayer } from '../../../components/chunk-layers.js';

export const rivers = defineChunkLayer({ ...riverLayer, module: import.meta.url });
