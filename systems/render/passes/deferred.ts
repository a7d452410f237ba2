import type { RenderTarget, Shader } from '../../../components/render-features.js';
import { VIEWS, type ViewName } from '../../../components/render-settings.js';
import { slot } from '../../../engine/gpu/bindings.js';
import { blank } from '../../../engine/gpu/stock.js';
import type { GpuTexture } from '../../../engine/gpu/texture.js';
import type { Frame } from '../frame.js';
import { SUN_RADIUS } from '../lighting/direct.wgsl.js';
import { RADIANCE } from '../targets.js';
import { GATHERED, SCREEN_WGSL } from './screen.wgsl.js';

const DEBUG_VIEW: RenderTarget = { ...RADIANCE, name: 'debug view' };

const LAYER_WGSL: Readonly<Record<Exclude<ViewName, 'final'>, string>> = {
  diffuse: 'layers.diffuse',
  direct: 'layers.direct',
  probe: 'layers.fallback',
  'screen-space': 'layers.screen',
  coverage: 'vec3f(covered)',
  // Red for the screen, yellow for the world, green for probes and blue for the sky. The rays carry the yellow's green.
  tier: 'vec3f(covered, vec2f(layers.probeShare, (1.0 - layers.probeShare) * lighting.skyReflects) * (1.0 - covered)) + found.reflection.rgb',
  occlusion: 'vec3f(texel.occlusion * found.occlusion)',
  normals: 'texel.normal * 0.5 + 0.5',
  roughness: 'vec3f(texel.roughness)',
  // White at 1 m, and black at 16 km.
  depth: 'vec3f(saturate(1.0 - log2(max(distance, 1.0)) / 14.0))',
};

const layerCases = Object.entries(LAYER_WGSL).map(
  ([name, value]) => `case ${VIEWS.indexOf(name as ViewName)}: { radiance = ${value}; }`,
);

/** Needs `SCREEN_WGSL`, `Gathered` and the texture `gathered`. */
export const UPSAMPLE_WGSL = /* wgsl */ `
// Bilinear, over the cells that lie on this pixel's own surface. With none, the lower tiers answer.
fn upsample(pixel: vec2i, texel: Texel, position: vec3f, distance: f32) -> Gathered {
  let traced = tracedShare(texel.roughness) * lighting.tracesRays;
  if (all(textureDimensions(gathered) == vec2u(1u))) { return Gathered(vec4f(0.0), 1.0, traced); }
  let first = pixel / STRIDE;
  let share = vec2f(pixel - first * STRIDE) / f32(STRIDE);
  let tolerance = distanceTolerance(distance, dot(texel.smoothNormal, towardsCamera(position)));
  let finish = vec4f(texel.normal, texel.roughness);
  var reflection = vec4f(0.0);
  var hidden = 0.0;
  var totals = vec2f(1e-7);
  for (var corner = 0; corner < STRIDE * STRIDE; corner++) {
    let offset = vec2i(corner % 2, corner / 2);
    let cell = unpackCell(textureLoad(gathered, within(first + offset), 0));
    let weights = select(1.0 - share, share, offset == vec2i(1));
    let near = (weights.x * weights.y + 1e-3) * nearness(distance, cell.distance, tolerance);
    let alike = near * likeness(finish, cell.finish);
    reflection += cell.reflection * alike;
    hidden += cell.extra.x * near;
    totals += vec2f(alike, near);
  }
  return Gathered(reflection * (traced / totals.x), 1.0 - hidden / totals.y, traced);
}
`;

const LIGHT = {
  name: 'lighting',
  reads: ['depth', 'gbuffer', 'lights'],
  slots: { gathered: slot.texture('uint'), indirectCells: slot.texture('uint') },
  wgsl: /* wgsl */ `${SCREEN_WGSL}${UPSAMPLE_WGSL}
override LAYER = 0;
// For the frame before the first, where no ray is going to look.
override STANDS_IN = false;

fn skyRadiance(direction: vec3f) -> vec3f {
  let fromSun = length(direction - lighting.directions[0].xyz) / ${SUN_RADIUS};
  let disc = saturate(3.0 - 2.0 * fromSun) * f32(direction.y > 0.0);
  return textureSampleLevel(background, trilinear, direction, 0.0).rgb + lighting.sunDisc * disc;
}

@fragment fn main(fragment: Pixel) -> @location(0) vec4f {
  let pixel = vec2i(fragment.position.xy);
  let depth = textureLoad(depths, pixel, 0);
  if (depth == 0.0) {
    let direction = -towardsCamera(positionAt(fragment.uv, 1.0));
    return vec4f(select(vec3f(0.0), sanitized(foggedSky(skyRadiance(direction), fragment.uv)), LAYER == 0), BRIGHTEST);
  }
  let distance = linearDepth(depth);
  let position = positionAt(fragment.uv, distance);
  let words = textureLoad(surfaces, pixel, 0);
  let light = textureLoad(baked, pixel, 0);
  let texel = unpackTexel(words);
  var found = NOT_GATHERED;
  var layers: Layers;
  if (reflectsLight(words)) {
    if (!STANDS_IN) { found = upsample(pixel, texel, position, distance); }
    if (skyAlone(fragment.position.xy)) { found.reflection = vec4f(0.0); }
    indirect = upsampleIndirect(indirectCells, pixel, texel.normal, distance);
    layers = shade(texel, position, fragment.position.xy, vec4f(unpackRadiance(light.y), f32(light.y != 0u)), found);
    layers.direct -= contactShadow(depths, position, texel.smoothNormal, fragment.position.xy);
  }
  let covered = found.reflection.a;
  var radiance: vec3f;
  switch (LAYER) {
    ${layerCases.join('\n')}
    default: { radiance = fogged(unpackRadiance(light.x) + sumOf(layers), position); }
  }
  return vec4f(sanitized(radiance), clamp(distance, -BRIGHTEST, BRIGHTEST));
}
`,
} satisfies Shader;

/** Deferred shading of the G-buffer, with whatever SSR and SSAO have found so far. The sky fills the rest. */
export function shadeGBuffer(frame: Frame, into: GpuTexture, layer: ViewName = 'final', standsIn = false): GpuTexture {
  const none = blank(frame.gpu, GATHERED.format);
  const gathered = frame.find(GATHERED.name)?.view ?? none;
  const { indirectCells = none } = frame.lights as { indirectCells?: GPUTextureView };
  const constants = {
    STRIDE: frame.rayStride,
    LAYER: VIEWS.indexOf(layer),
    LOOKS_UP_INDIRECT: 0,
    STANDS_IN: Number(standsIn),
  };
  frame.draw(LIGHT, { gathered, indirectCells }, { into, constants });
  return into;
}

export function lightScene(frame: Frame): void {
  // A probe's face has no next frame.
  const into = frame.camera === undefined ? frame.target(RADIANCE) : frame.history(RADIANCE).current;
  frame.color = shadeGBuffer(frame, into);
}

/** It has a target of its own, so that rays go on reading the whole picture while one layer of it is shown. */
export function drawDebugView(frame: Frame): void {
  const { view } = frame.settings;
  if (view !== 'final') frame.color = shadeGBuffer(frame, frame.target(DEBUG_VIEW), view);
}
