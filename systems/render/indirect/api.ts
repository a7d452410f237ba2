// Bounced light uses only what a game could import, and `npm run lint` holds it to that. This file stands for the
// package's entries: it takes their values from `lent`, so that bundlers leave the renderer in one file.
import type * as Gpu from '../../../components/gpu-api.js';
import type * as Plugin from '../../../components/plugin-api.js';
import type * as MathApi from '../../../engine/math/index.js';
import type * as Scarp from '../../../index.js';
import { lent } from '../lent.js';

export * from '../scene-access/index.js';

type Exported = keyof (typeof Gpu & typeof Plugin & typeof MathApi & typeof Scarp);
const entries: Pick<typeof lent, keyof typeof lent & Exported> = lent;

export const { BUFFER, TEXTURE, ComputePass, GrowingBuffer, Struct, Uniforms, pipelineVariant, slot } = entries;
export const { Mesh, Parent, SceneGraph, WorldMatrices, MAP_READ, SURFACE_TILE_METRES, clamp } = entries;
