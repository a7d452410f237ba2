// A cloud's shadow is its outline on the map, cast along the light. Lit shaders have no texture to spare, so it is a uniform.
import { SURFACE_TILE_METRES } from '../../assets/geometry/material.js';
import {
  CLOUD_MAP_SIZE,
  CLOUD_TILE_METRES,
  cloudGain,
  cloudMap,
  cloudShade,
  cloudThreshold,
  SHADOW_EDGE,
} from '../../assets/weather/cloud-map.js';
import type { LightPart } from '../../components/render-features.js';
import { check } from '../../engine/check/check.js';
import { is } from '../../engine/check/is.js';
import type { World } from '../../engine/ecs/world.js';
import { BUFFER } from '../../engine/gpu/flags.js';
import type { Gpu } from '../../engine/gpu/gpu.js';
import { smoothstep } from '../../engine/math/scalar.js';
import type { Vec3 } from '../../engine/math/types.js';
import { CLOUD_DEPTH_METRES, type SkyState, skyStateOf } from './state.js';

/** Shadows are cast from this far above the base, and end at twice that. */
const CASTING_METRES = 0.2 * CLOUD_DEPTH_METRES;
/** A lower sun would sweep them over the land faster than any wind. */
const LOWEST_RISE = 0.15;
/** The share of sunlight that comes through a lone cloud. */
const LEAK = 0.16;
const HEADER_BYTES = 32;

const POINT = is.vector(3);

const leakOf = (cover: number): number => LEAK * smoothstep(1, 0.7, cover);

export const CLOUD_SHADOWS: LightPart = {
  slots: {
    cloudShadows: {
      space: '<uniform>',
      type: 'CloudShadows',
      definition: `struct CloudShadows { slant: vec2f, drift: vec2f, height: f32, threshold: f32, leak: f32, gain: f32, map: array<vec4u, ${CLOUD_MAP_SIZE ** 2 / 16}> }`,
      layout: { buffer: {} },
    },
  },
  wgsl: /* wgsl */ `
fn cloudTexel(texel: vec2u) -> f32 {
  let at = texel.y % ${CLOUD_MAP_SIZE} * ${CLOUD_MAP_SIZE} + texel.x % ${CLOUD_MAP_SIZE};
  return f32((cloudShadows.map[at / 16u][at / 4u % 4u] >> (at % 4u * 8u)) & 255u);
}

fn sunThroughClouds(position: vec3f) -> f32 {
  let world = position + view.offset + vec3f(view.cell) * ${SURFACE_TILE_METRES};
  let rise = cloudShadows.height - world.y;
  let place = fract((world.xz + cloudShadows.slant * rise - cloudShadows.drift) / ${CLOUD_TILE_METRES}) * ${CLOUD_MAP_SIZE} + ${CLOUD_MAP_SIZE - 0.5};
  let first = vec2u(place);
  let share = fract(place);
  let upper = mix(cloudTexel(first), cloudTexel(first + vec2u(1u, 0u)), share.x);
  let lower = mix(cloudTexel(first + vec2u(0u, 1u)), cloudTexel(first + 1u), share.x);
  let shade = smoothstep(${SHADOW_EDGE}, cloudShadows.gain * (mix(upper, lower, share.y) / 255.0 - cloudShadows.threshold));
  return mix(1.0, cloudShadows.leak, shade * saturate(1.0 + rise / ${CASTING_METRES}));
}
`,
};

const slantOf = ([x, y, z]: Vec3): number[] => [x, z].map((part) => part / Math.max(y, LOWEST_RISE));

export function createShadowMap(gpu: Gpu): GPUBuffer {
  const buffer = gpu.buffer('cloud shadows', HEADER_BYTES + CLOUD_MAP_SIZE ** 2, BUFFER.uniform);
  const reds = cloudMap().data.filter((_, at) => at % 4 === 0);
  gpu.write(buffer, HEADER_BYTES, reds);
  return buffer;
}

export function placeShadows(gpu: Gpu, buffer: GPUBuffer, { weather, toLight }: SkyState): void {
  if (!weather) return;
  const { drift, cloudBase, clouds } = weather;
  const numbers = [
    ...slantOf(toLight),
    ...drift,
    cloudBase + CASTING_METRES,
    cloudThreshold(clouds),
    leakOf(clouds),
    cloudGain(clouds),
  ];
  gpu.write(buffer, 0, Float32Array.from(numbers));
}

/** The share of the sun's or the moon's light that the clouds let through to a point, from 0 to 1. It needs no GPU. */
export function sunThroughClouds(world: World, point: Vec3): number {
  check("sunThroughClouds()'s point", point, POINT);
  const state = skyStateOf(world);
  if (!state?.weather) return 1;
  const { drift, cloudBase, clouds } = state.weather;
  const rise = cloudBase + CASTING_METRES - point[1];
  const [east, south] = slantOf(state.toLight);
  const shade = cloudShade(clouds, point[0] + east * rise - drift[0], point[2] + south * rise - drift[1]);
  return 1 - (1 - leakOf(clouds)) * shade * Math.min(Math.max(1 + rise / CASTING_METRES, 0), 1);
}
