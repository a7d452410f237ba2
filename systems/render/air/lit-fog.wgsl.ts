import { lent } from '../lent.js';
import { FROXEL_GRID } from './layout.js';

const { slot } = lent;

export const LIT_FOG_SLOTS = { froxelGrid: slot.uniform(FROXEL_GRID), froxelTotals: slot.read('array<vec2u>') };

/** What all that reads or writes froxels shares. Needs `froxelGrid`. */
export const GRID_WGSL = /* wgsl */ `
// Slices are about even up to this distance, and beyond it they thicken in proportion.
const EVEN_SLICES_METRES = 8.0;

// Each column is cut into equal steps of this measure, from the view to the farthest thing that it shows.
fn warpedDistance(distance: f32) -> f32 { return log2(1.0 + max(distance, 0.0) / EVEN_SLICES_METRES); }
fn unwarpedDistance(warped: f32) -> f32 { return EVEN_SLICES_METRES * (exp2(warped) - 1.0); }

fn packHalves(values: vec4f) -> vec2u { return vec2u(pack2x16float(values.xy), pack2x16float(values.zw)); }
fn unpackHalves(words: vec2u) -> vec4f { return vec4f(unpack2x16float(words.x), unpack2x16float(words.y)); }

// Totals lie at the corners of tiles. Plane 0 holds the slices in a unit of warped distance. Each other holds, up to the end
// of that many slices, the mean radiance of the fog as it is seen, and the optical depth of the volumes.
fn totalsAddress(corner: vec2u, plane: u32) -> u32 {
  return (plane * (froxelGrid.rows + 1u) + corner.y) * (froxelGrid.columns + 1u) + corner.x;
}
`;

/** Defines `throughLitFog`. Needs `THIN_AIR_WGSL` and `LIT_FOG_SLOTS`. */
export const LIT_FOG_WGSL = /* wgsl */ `${GRID_WGSL}
// Nothing shows through this optical depth.
const OPAQUE_DEPTH = 100.0;

// Light that is weighted by the fog that gives it, that weight, and the optical depth of the volumes.
struct FogTotals { light: vec4f, depth: f32 }

fn addFogTotals(sum: ptr<function, FogTotals>, totals: vec4f, share: f32, fogDepth: f32) {
  let depth = totals.a + fogDepth;
  (*sum).light += vec4f(totals.rgb, 1.0) * (share * depth / (1.0 + depth));
  (*sum).depth += totals.a * share;
}

// Only the fog's mean radiance comes from the froxels. How much of it shows is found for each pixel, so slices draw no bands.
fn throughLitFog(radiance: vec3f, position: vec3f) -> vec3f {
  if (froxelGrid.slices == 0u) { return radiance; }
  let fogDepth = clamp(fogDepthTo(position), 0.0, OPAQUE_DEPTH) * airSettings.litShare;
  let uv = uvOfClip(view.clipFromRelative * vec4f(position, 1.0)) - view.jitter;
  let place = clamp(uv * view.size, vec2f(0.0), view.size - 0.5) / f32(froxelGrid.tilePixels);
  let warped = warpedDistance(dot(position, view.forward));
  var sum = FogTotals();
  for (var index = 0u; index < 4u; index++) {
    let corner = vec2u(place) + vec2u(index & 1u, index >> 1u);
    let shares = 1.0 - abs(place - vec2f(corner));
    let slices = min(warped * bitcast<f32>(froxelTotals[totalsAddress(corner, 0u)].x), f32(froxelGrid.slices));
    let whole = min(u32(slices), froxelGrid.slices - 1u);
    var before = unpackHalves(froxelTotals[totalsAddress(corner, max(whole, 1u))]);
    before.a *= f32(whole > 0u);
    let after = unpackHalves(froxelTotals[totalsAddress(corner, whole + 1u)]);
    let onwards = slices - f32(whole);
    addFogTotals(&sum, before, shares.x * shares.y * (1.0 - onwards), fogDepth);
    addFogTotals(&sum, after, shares.x * shares.y * onwards, fogDepth);
  }
  return mix(sum.light.rgb / max(sum.light.a, 1e-30), radiance, exp(-fogDepth - sum.depth));
}
`;
