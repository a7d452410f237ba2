import type { Shader } from '../../../components/render-features.js';
import { lent } from '../lent.js';
import { COLUMN_WGSL } from './fit-columns.js';
import { FOG_VOLUMES_WGSL } from './fog-volumes.js';
import { LAMPS_IN_FOG_WGSL, NO_LAMPS_WGSL } from './lamps-in-fog.wgsl.js';
import { FOG_VOLUMES, FROXEL_GRID, RUN_SLICES } from './layout.js';
import { GRID_WGSL } from './lit-fog.wgsl.js';

const { slot } = lent;

const FROXEL_LIGHT_WGSL = /* wgsl */ `${GRID_WGSL}${COLUMN_WGSL}${FOG_VOLUMES_WGSL}
const RUN_SLICES = ${RUN_SLICES}u;
const SUN_SAMPLES = 4.0;
// A slice of height fog always has some weight, since the last stands for all the fog beyond it.
const FAINTEST_DEPTH = 1e-12;
const DEEPEST = 1e4;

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

// The sky and what bounces. The directional lights that cast no shadows are taken to come in with the sky.
fn ambientLightAt(ray: Ray, position: vec3f) -> vec3f {
  var open = skyInFog(pointOn(ray, 1.0), 1.0);
  for (var index = 1u; index < 4u; index++) {
    let light = lighting.colors[index].rgb * fogPhase(ray, lighting.directions[index].xyz);
    open += select(vec3f(0.0), light, index < lighting.directionalCount);
  }
  let indirect = indirectAt(position, vec3f(0.0, 1.0, 0.0));
  return open * indirect.a + indirect.rgb;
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
  var ambient = vec3f(-1.0);
  for (var slice = id.z * RUN_SLICES; slice < (id.z + 1u) * RUN_SLICES; slice++) {
    let start = unwarpedDistance(f32(slice) * step) * ray.stretch;
    let end = max(unwarpedDistance(f32(slice + 1u) * step) * ray.stretch, start + 1e-6);
    let fog = heightFogAlong(ray, start, end);
    let volumes = volumesAlong(ray, start, end);
    var light = vec3f(0.0);
    if (fog + volumes.a > 0.0) {
      if (ambient.r < 0.0) {
        let within = (f32(id.z) + ray.offset) * f32(RUN_SLICES) * step;
        ambient = max(ambientLightAt(ray, pointOn(ray, unwarpedDistance(within) * ray.stretch)), vec3f(0.0));
      }
      let albedo = (lighting.fogTint * fog + volumes.rgb) / (fog + volumes.a);
      light = albedo * (ambient + sunlightAlong(ray, start, end) + lampLightAlong(ray, start, end));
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

const lightWith = (lampsWgsl: string): Shader<typeof SLOTS> => ({
  name: 'fog',
  reads: ['lights'],
  slots: SLOTS,
  wgsl: FROXEL_LIGHT_WGSL + lampsWgsl,
});

/** Finds how much fog each froxel holds, and the light that it sends to the camera. The frame must have its thin air. */
export const LIGHT_FROXELS = { withLamps: lightWith(LAMPS_IN_FOG_WGSL), withoutLamps: lightWith(NO_LAMPS_WGSL) };
