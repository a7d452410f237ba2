// How the probes' light reaches what is drawn.
import type { RenderTarget, Shader } from '../../../components/render-features.js';
import { lent } from '../lent.js';
import type { LightPart } from '../lighting/light-parts.js';
import { LOOKUP_WGSL } from './lookup.wgsl.js';

/** The light is smooth and costly to look up, so deferred shading takes it from one pixel in each 2 by 2. */
export const INDIRECT_CELLS: RenderTarget = {
  name: 'bounced light',
  format: 'rgba32uint',
  shape: (width, height) => ({ width: Math.ceil(width / 2), height: Math.ceil(height / 2) }),
};

export const INDIRECT_PART: LightPart = {
  slots: { grid: lent.slot.read('Grid') },
  wgsl: /* wgsl */ `${LOOKUP_WGSL}
const OPEN_SKY_LIGHT = vec4f(0.0, 0.0, 0.0, 1.0);
// In place of a cell's normal, where placed probes give all the light.
const PLACED = 0x80808080u;

fn storedLight(probe: u32, direction: u32) -> vec4f { return unpackLight(grid.probes[probe].light[direction]); }

fn indirectOn(position: vec3f, smoothNormal: vec3f, normal: vec3f) -> vec4f {
  let fromEye = select(view.forward * dot(position, view.forward), position, view.perspective != 0u);
  return lookUp(gridOf(position), smoothNormal, normal, -fromEye, 1.0);
}

fn indirectAt(position: vec3f, normal: vec3f) -> vec4f { return indirectOn(position, normal, normal); }

// Bilinear, over the cells that lie on this pixel's own surface, or else the most alike.
fn upsampleIndirect(cells: texture_2d<u32>, pixel: vec2i, normal: vec3f, distance: f32) -> vec4f {
  let last = vec2i(textureDimensions(cells)) - 1;
  let share = vec2f(pixel & vec2i(1)) * 0.5;
  var sum = vec4f(0.0);
  var total = 0.0;
  for (var corner = 0; corner < 4; corner++) {
    let offset = vec2i(corner % 2, corner / 2);
    let words = textureLoad(cells, min(pixel / 2 + offset, last), 0);
    if (corner == 0 && words.w == PLACED && abs(bitcast<f32>(words.z) - distance) < 0.1 * distance) { return OPEN_SKY_LIGHT; }
    let weights = select(1.0 - share, share, offset == vec2i(1));
    let apart = (bitcast<f32>(words.z) - distance) / (8.0 * pixelMetres(distance));
    let alike = squared(squared(squared(saturate(0.5 + 0.5 * dot(unpack4x8snorm(words.w).xyz, normal)))));
    let weight = (weights.x * weights.y + 0.01) * (alike * alike + 1e-6) / squared(1.0 + apart * apart) * f32(words.w != 0u);
    sum += unpackLight(words.xy) * weight;
    total += weight;
  }
  return select(OPEN_SKY_LIGHT, sum / total, total > 0.0);
}
`,
};

export const GATHER_INDIRECT = {
  reads: ['depth', 'gbuffer', 'lights'],
  wgsl: /* wgsl */ `
@fragment fn main(cell: Pixel) -> @location(0) vec4u {
  let pixel = 2 * vec2i(cell.position.xy);
  let depth = textureLoad(depths, pixel, 0);
  let words = textureLoad(surfaces, pixel, 0);
  if (depth == 0.0 || !reflectsLight(words)) { return vec4u(0u); }
  let texel = unpackTexel(words);
  let distance = linearDepth(depth);
  let position = positionAt(uvOf(pixel), distance);
  if (surroundingsAmong(lighting.diffuseProbes, position, texel.normal, 1.0, 0.0).probeShare == 1.0) {
    return vec4u(packLight(OPEN_SKY_LIGHT), bitcast<u32>(distance), PLACED);
  }
  let light = indirectOn(position, texel.smoothNormal, texel.normal);
  return vec4u(packLight(light), bitcast<u32>(distance), pack4x8snorm(vec4f(texel.smoothNormal, 0.0)));
}
`,
} satisfies Shader;
