import { hashUnit } from '../../../engine/math/hash.js';
import { noise2 } from '../../../engine/math/noise.js';
import { clamp, mix } from '../../../engine/math/scalar.js';
import type { StackContext } from './context.js';
import type { Order } from './fit.js';
import type { Site } from './sites.js';

/** One size of rock on the faces. Its index is the rank of the layers that it is cut from. */
interface Tier {
  /** The distance between its joints, as a multiple of the style's. */
  readonly spacing: number;
  /** What it wants at a site that larger rocks have left bare. */
  order(context: StackContext, site: Site): Order | undefined;
}

/** The size of the patches in which rock stands out more or less, as a multiple of the depth. */
const CRAG_SIZE = 22;
/** How much those patches count. Over a mesh they count most, because a lone rock there looks stuck on. */
const CRAG_WEIGHT = 0.3;
const CRAG_WEIGHT_OVER_MESH = 0.9;
/** Over a mesh, only rock at least this strong shows. */
const STRENGTH_OVER_MESH = 0.62;

/** How well a block resists weather, from about 0 to 1. It is shared along a bed or a joint, so rocks line up. */
function strengthOf(
  { style, seed, depth, overMesh }: StackContext,
  { id, layer, column, point: [x, y, z] }: Site,
): number {
  const lined = mix(hashUnit(layer.id, -4), hashUnit(column, -4), style.ribs);
  const patch = noise2(seed, (x + 0.3 * y) / (CRAG_SIZE * depth), (z - 0.3 * y) / (CRAG_SIZE * depth));
  return 0.8 * lined + 0.2 * hashUnit(id, -4) + (overMesh ? CRAG_WEIGHT_OVER_MESH : CRAG_WEIGHT) * patch;
}

function buttress(context: StackContext, site: Site): Order | undefined {
  const share = context.style.buttresses * (context.overMesh ? 0.7 : 1);
  const excess = strengthOf(context, site) - mix(0.9, 0.1, share);
  if (excess < 0 || share === 0) return undefined;
  return { role: 'buttress', standOut: context.depth * Math.min(2.4, 1.3 + 1.8 * excess), sidesOnFace: 3 };
}

function block(context: StackContext, site: Site): Order | undefined {
  const strength = strengthOf(context, site);
  if (context.overMesh && strength < STRENGTH_OVER_MESH) return undefined;
  return { role: 'block', standOut: context.depth * clamp(0.2 + 1.4 * strength, 0.4, 1.6), sidesOnFace: 2 };
}

function filler({ depth }: StackContext, { id }: Site): Order {
  return { role: 'filler', standOut: depth * mix(0.35, 0.8, hashUnit(id, -4)), sidesOnFace: 0 };
}

export const TIERS: readonly Tier[] = [
  { spacing: 1.45, order: buttress },
  { spacing: 0.9, order: block },
  { spacing: 0.45, order: filler },
];
