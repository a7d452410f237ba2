import { serve } from '../../engine/workers/serve.js';
import { transferred } from '../../engine/workers/transfer.js';
import { EdgeBuilder, type EdgeInputs } from './edge-tile.js';
import type { EdgeAddress } from './layout.js';

let builder: EdgeBuilder;

const service = {
  setInputs(inputs: EdgeInputs): void {
    builder = new EdgeBuilder(inputs);
  },
  tile: ({ address, given }: { address: EdgeAddress; given: Float32Array | null }) =>
    transferred(builder.build(address, given)),
};
export type EdgeService = typeof service;

serve(service);
