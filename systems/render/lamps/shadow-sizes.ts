// Shares the atlas among lamps, by how much of the screen each one lights.
import type { View } from '../view.js';
import { LIGHT, LIGHT_KIND } from './layout.js';

export const SMALLEST_SIDE = 16;
/** A lamp's shadows matter as far as it gives this, times the exposure. */
const NOTABLE_LUX = 0.1;
/** Lamps are given only this share of the atlas, since what is free may lie in small pieces. */
const USABLE_SHARE = 0.9;
/** A lamp keeps its size while it wants between these shares of it. */
const KEPT = { least: 0.3, most: 1.3 } as const;

export interface Claim {
  /** What `litPixels` gave. */
  readonly pixels: number;
  readonly faces: number;
  /** Texels along a side of each face, or 0 for no shadow. */
  side: number;
}

/** The radius, in pixels, of what a light lights notably. It does not change as the camera turns. */
export function litPixels(records: Float64Array, at: number, view: View, exposure: number): number {
  const { origin } = view.frustum;
  const isArea = records[at + LIGHT.kind] >= LIGHT_KIND.sphere;
  const area = isArea ? 4 * records[at + LIGHT.first] * records[at + LIGHT.second] : 1;
  const color = at + LIGHT.color;
  const candela = area * Math.max(records[color], records[color + 1], records[color + 2]);
  const radius = Math.min(records[at + LIGHT.range], Math.sqrt((candela * exposure) / NOTABLE_LUX));
  const distance = Math.hypot(records[at] - origin[0], records[at + 1] - origin[1], records[at + 2] - origin[2]);
  return radius / view.pixelMetres(distance + radius / 4) || 0;
}

function sideFor({ pixels, faces, side }: Claim, scale: number, largestFace: number, largestTile: number): number {
  const gain = faces === 1 ? 2 : 1;
  const largest = Math.min(gain * largestFace, largestTile);
  const wanted = Math.max(Math.min(gain * pixels * scale, largest), SMALLEST_SIDE);
  // The smallest must be within reach, or the atlas could stay too full.
  const keeps = wanted > Math.max(KEPT.least * side, SMALLEST_SIDE) && wanted < KEPT.most * side;
  return keeps ? side : 2 ** Math.ceil(Math.log2(wanted));
}

/** Sets each claim's side: a texel for each pixel, or as near as fits. Claims come largest first, and the last may get none. */
export function shareAtlas(
  claims: readonly Claim[],
  { texels, largestSide }: { readonly texels: number; readonly largestSide: number },
  largestFace: number,
): void {
  let room = USABLE_SHARE * texels;
  const sideAt = (claim: Claim, scale: number): number => sideFor(claim, scale, largestFace, largestSide);
  const neededAt = (scale: number): number =>
    claims.reduce((sum, claim) => sum + claim.faces * sideAt(claim, scale) ** 2, 0);
  let scale = 1;
  while (neededAt(scale) > room && 2 * scale * claims[0].pixels > SMALLEST_SIDE) scale *= Math.SQRT1_2;
  for (const claim of claims) {
    const side = sideAt(claim, scale);
    room -= claim.faces * side ** 2;
    claim.side = room >= 0 ? side : 0;
  }
}
