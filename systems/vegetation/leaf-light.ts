// The light that comes through leaves, added to the lit picture.
import { LEAF_FINISH } from '../../assets/plants/plant.wgsl.js';
import type { RenderFeature, Shader } from '../../components/render-features.js';

const LEAF_LIGHT: Shader = {
  reads: ['depth', 'gbuffer', 'lights'],
  blend: 'additive',
  wgsl: /* wgsl */ `
// What passes through a leaf is yellower than what it reflects.
const LEAF_FILTER = vec3f(1.25, 1.3, 0.45);
// The shares that are scattered every way, and onwards.
const LEAF_DIFFUSED = 0.45;
const LEAF_ONWARDS = 1.5;
// The share of the sky's light that comes down through a crown, to a camera below it and to one above.
const LEAF_SKY = vec2f(1.7, 0.1);

@fragment fn main(pixel: Pixel) -> @location(0) vec4f {
  let texel = texelAt(pixel.uv);
  let finish = round(255.0 * vec2f(texel.roughness, texel.metallic));
  let isImpostor = finish.y == ${LEAF_FINISH.impostor};
  let isLeaf = finish.x == ${LEAF_FINISH.roughness} && (finish.y == ${LEAF_FINISH.leaf} || isImpostor);
  if (!isLeaf || depthAt(pixel.uv) == 0.0) { return vec4f(0.0); }
  let position = positionAt(pixel.uv, distanceAt(pixel.uv));
  let toSun = lighting.directions[0].xyz;
  let lit = sunlitShare(position, toSun, movingNoise(pixel.position.xy, view.frame));
  let behind = saturate(0.6 - 0.6 * dot(texel.normal, toSun));
  let onwards = pow(saturate(dot(-towardsCamera(position), toSun)), 4.0);
  // An impostor casts no shadow on itself, so only what is open to the sky counts as reached.
  let reached = lit * texel.occlusion * select(1.0, 0.6 * squared(texel.occlusion), isImpostor);
  let passed = reached * (LEAF_DIFFUSED * behind + LEAF_ONWARDS * onwards) / PI;
  let sun = lighting.colors[0].rgb * select(0.0, passed, lighting.directionalCount > 0u);
  let skyShare = mix(LEAF_SKY.y, LEAF_SKY.x, smoothstep(-0.1, 0.6, -towardsCamera(position).y)) * squared(texel.occlusion);
  let sky = surroundings(position, vec3f(0.0, 1.0, 0.0), 1.0, 1.0).radiance;
  // Most of it has been through other leaves, and has lost its blue.
  let radiance = texel.baseColor * LEAF_FILTER * (sun + skyShare * mix(sky, sky.ggg, 0.6));
  return vec4f(max(fogged(radiance, position) - fogged(vec3f(0.0), position), vec3f(0.0)), 1.0);
}
`,
};

export const leafLight: RenderFeature = () => [
  { name: 'leaf light', phase: 'lighting', run: (frame) => frame.draw(LEAF_LIGHT) },
];
