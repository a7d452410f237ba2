import type { Shader } from '../../../components/render-features.js';
import type { Frame } from '../frame.js';
import { lent } from '../lent.js';
import { COLUMN_WGSL } from './fit-columns.js';
import { FOG_VOLUMES_WGSL } from './fog-volumes.js';
import { LAMPS_IN_FOG_WGSL, NO_LAMPS_WGSL } from './lamps-in-fog.wgsl.js';
import { FOG_VOLUMES, FROXEL_GRID, RUN_SLICES } from './layout.js';
import { GRID_WGSL } from './lit-fog.wgsl.js';
import { INDIRECT_IN_AIR_WGSL } from './thin-air.js';

const { pipelineVariant, slot } = lent;

const FROXEL_LIGHT_WGSL = /* wgsl */ `${GRID_WGSL}${COLUMN_WGSL}${FOG_VOLUMES_WGSL}
const RUN_SLICES = ${RUN_SLICES}u;
const SUN_SAMPLES = 4.0;
// A slice of height fog always has some weight, since the last stands for all the fog beyond it.
const FAINTEST_DEPTH = 1e-12;
const DEEPEST = 1e4;
// Two lights are alike if they differ by less than this share of their sum.
const EVEN_AMBIENT = 0.2;

struct Ray {
  origin: vec3f,
  direction: vec3f,
  // The metres along it in a metre of distance.
  stretch: f32,
  pixel: vec2f,
  // Where its samples lie within their steps. Any two by two columns have four offsets, and the totals average them.
  offset: f32,
}

fn pointOn(ray: Ray, metres: f32) -> vec3f { return ray.origin + ray.direction * metres; }

// Half goes every way alike, as light does that has been scattered many times. Without it, mist with the sun behind the
// camera would be dark.
fn fogPhase(ray: Ray, toLight: vec3f) -> f32 {
  return 0.5 * (forwardScatter(dot(ray.direction, toLight), froxelGrid.anisotropy) + 1.0 / (4.0 * PI));
}

// It leaves out the picture's jitter, so that a still view has still fog.
fn rayOf(column: Column, tile: vec2u) -> Ray {
  let uv = column.uv + view.jitter;
  let origin = positionAt(uv, 0.0);
  let step = select(view.forward, positionAt(uv, 1.0), view.perspective != 0u);
  let turn = 2u * ((tile.x ^ tile.y) & 1u) + (tile.y & 1u);
  return Ray(origin, normalize(step), length(step), column.uv * view.size, (f32(turn) + 0.5) / 4.0);
}

fn sunlightAlong(ray: Ray, start: f32, end: f32) -> vec3f {
  if (lighting.directionalCount == 0u) { return vec3f(0.0); }
  var lit = 0.0;
  for (var index = 0.0; index < SUN_SAMPLES; index += 1.0) {
    let position = pointOn(ray, mix(start, end, (index + ray.offset) / SUN_SAMPLES));
    lit += sunlitShare(position, vec3f(0.0), ray.offset) / SUN_SAMPLES;
  }
  return lighting.colors[0].rgb * (lit * fogPhase(ray, lighting.directions[0].xyz));
}

// The directional lights that cast no shadows are taken to come in with the sky.
fn openSkyLight(ray: Ray) -> vec3f {
  var sum = skyInFog(pointOn(ray, 1.0), 1.0);
  for (var index = 1u; index < 4u; index++) {
    let light = lighting.colors[index].rgb * fogPhase(ray, lighting.directions[index].xyz);
    sum += select(vec3f(0.0), light, index < lighting.directionalCount);
  }
  return sum;
}

// The sky and what bounces, for each slice of a run. It is looked up at the two ends, and between them only if they differ.
// Each place lies just before its slice, or a window would spill the daylight behind it over its frame.
fn ambientLightOfRun(ray: Ray, firstSlice: u32, step: f32) -> array<vec3f, RUN_SLICES> {
  const LAST = RUN_SLICES - 1u;
  let open = openSkyLight(ray);
  var light: array<vec3f, RUN_SLICES>;
  for (var turn = 0u; turn < RUN_SLICES; turn++) {
    let index = (turn + LAST) % RUN_SLICES;
    if (turn >= 2u && largest(abs(light[LAST] - light[0])) <= EVEN_AMBIENT * largest(light[LAST] + light[0])) {
      light[index] = mix(light[0], light[LAST], f32(index) / f32(LAST));
      continue;
    }
    let warped = max(f32(firstSlice + index) + ray.offset - 1.0, 0.0) * step;
    let indirect = indirectInAir(pointOn(ray, unwarpedDistance(warped) * ray.stretch));
    light[index] = open * indirect.a + indirect.rgb;
  }
  return light;
}

fn heightFogAlong(ray: Ray, start: f32, end: f32) -> f32 {
  let before = min(fogDepthTo(pointOn(ray, max(start, 1e-6))), DEEPEST);
  return max(min(fogDepthTo(pointOn(ray, end)), DEEPEST) - before, FAINTEST_DEPTH) * airSettings.litShare;
}

@compute @workgroup_size(8, 8) fn main(@builtin(global_invocation_id) id: vec3u) {
  let tile = id.xy + vec2u(0u, froxelGrid.firstRow);
  if (tile.x >= froxelGrid.columns || tile.y >= froxelGrid.endRow) { return; }
  let column = columns[columnAddress(tile)];
  let ray = rayOf(column, tile);
  let step = warpedDistance(column.clear) / f32(froxelGrid.slices);
  let firstSlice = id.z * RUN_SLICES;
  var ambient: array<vec3f, RUN_SLICES>;
  var hasAmbient = false;
  for (var slice = firstSlice; slice < firstSlice + RUN_SLICES; slice++) {
    let start = unwarpedDistance(f32(slice) * step) * ray.stretch;
    let end = max(unwarpedDistance(f32(slice + 1u) * step) * ray.stretch, start + 1e-6);
    let fog = heightFogAlong(ray, start, end);
    let volumes = volumesAlong(ray, start, end);
    var light = vec3f(0.0);
    if (fog + volumes.a > 0.0) {
      if (!hasAmbient) { ambient = ambientLightOfRun(ray, firstSlice, step); }
      hasAmbient = true;
      let albedo = (lighting.fogTint * fog + volumes.rgb) / (fog + volumes.a);
      light = albedo * (ambient[slice - firstSlice] + sunlightAlong(ray, start, end) + lampLightAlong(ray, start, end));
      light = throughThinAir(light, pointOn(ray, 0.5 * (start + end)));
    }
    froxels[froxelAddress(tile, slice)] = Froxel(packHalves(vec4f(sanitized(light), 0.0)), vec2f(fog, volumes.a));
  }
}
`;

const SLOTS = {
  froxelGrid: slot.uniform(FROXEL_GRID),
  fogVolumes: slot.uniform(FOG_VOLUMES),
  columns: slot.read('array<Column>'),
  froxels: slot.write('array<Froxel>'),
};

const OPEN_AIR_WGSL = /* wgsl */ `
fn indirectInAir(position: vec3f) -> vec4f { return vec4f(0.0, 0.0, 0.0, 1.0); }
`;

/** Finds how much fog each froxel holds, and the light that it sends to the camera. The frame must have its thin air. */
export function froxelLightFor({ gpu, supplied: { lamps, indirect } }: Frame): Shader<typeof SLOTS> {
  return pipelineVariant<Shader<typeof SLOTS>>(gpu, froxelLightFor, `${!lamps} ${!indirect}`, () => ({
    name: 'fog',
    reads: ['lights'],
    slots: SLOTS,
    wgsl:
      FROXEL_LIGHT_WGSL +
      (lamps ? LAMPS_IN_FOG_WGSL : NO_LAMPS_WGSL) +
      (indirect ? INDIRECT_IN_AIR_WGSL : OPEN_AIR_WGSL),
  }));
}
