// Falling rain, and what it does to surfaces.
import { LEAF_FINISH } from '../../assets/plants/plant.wgsl.js';
import type { Shader } from '../../components/render-features.js';
import { slot } from '../../engine/gpu/bindings.js';
import { HASH_WGSL } from './billows.js';
import { SKY_SLOTS } from './layout.js';

const SHELTER_WGSL = /* wgsl */ `
// Rain reaches where much of the sky above is open, as the bounced light has it.
fn rainReaches(position: vec3f) -> f32 { return smoothstep(0.2, 0.45, indirectAt(position, vec3f(0.0, 1.0, 0.0)).a); }
`;

/** Gives the G-buffer's surfaces again, wet. */
export const WET_SURFACES = {
  reads: ['depth', 'lights'],
  slots: { ...SKY_SLOTS, dry: slot.texture('uint') },
  wgsl: /* wgsl */ `${HASH_WGSL}${SHELTER_WGSL}
// Soaked stone and soil keep this share of their colour.
const WET_DARKENING = 0.5;
// Of a film of water, on rises and in hollows.
const FILM_ROUGHNESS = vec2f(0.56, 0.32);
const PUDDLE_ROUGHNESS = 0.04;
// The patterns of hollows and of drying repeat after so many metres, which divide the view's cell.
const HOLLOWS_METRES = 16.0;
const DRYING_METRES = 128.0;
const RINGS_A_METRE = 2.5;

// The slope of the ring that spreads from a drop in each cell.
fn ringsAt(place: vec2f, time: f32) -> vec2f {
  let look = weatherHash(vec3i(vec2i(floor(place)), 0));
  let cycles = 1.6 * time + look.z;
  let drop = weatherHash(vec3i(vec2i(floor(place)), i32(cycles)));
  let offset = fract(place) - 0.35 - 0.3 * drop.xy;
  let age = fract(cycles);
  let fromRing = 30.0 * (length(offset) - 0.3 * age);
  return offset / max(length(offset), 1e-3) * (sin(2.0 * fromRing) * exp(-0.5 * fromRing * fromRing) * (1.0 - age) * f32(drop.z < 0.3 + weather.rain));
}

fn wetted(given: Texel, position: vec3f, distance: f32) -> Texel {
  let place = (position + view.offset).xz;
  let hollow = textureSampleLevel(billows, repeating, vec3f(place / HOLLOWS_METRES, 0.3), 0.0).r;
  let broad = textureSampleLevel(billows, repeating, vec3f(place / DRYING_METRES, 0.7), 0.0).r;
  let lowness = 0.55 * hollow + 0.45 * broad;
  let level = smoothstep(0.985, 0.998, given.smoothNormal.y);
  // Slopes and rises dry first, and overhangs never get wet.
  let reached = rainReaches(position + 0.1 * given.smoothNormal) * smoothstep(-0.35, 0.1, given.smoothNormal.y);
  let wet = reached * saturate(weather.wetness * (2.0 + given.smoothNormal.y) - 4.0 * (0.65 - lowness) * sqrt(1.0 - weather.wetness));
  let greenness = smoothstep(1.0, 1.25, given.baseColor.g / (given.baseColor.r + 1e-3));
  let isPorous = smoothstep(0.3, 0.6, given.roughness) * (1.0 - given.metallic);
  let puddle = reached * level * (1.0 - greenness) * smoothstep(0.0, 0.025, lowness - mix(0.85, 0.59, weather.wetness));
  var texel = given;
  texel.baseColor *= mix(1.0, WET_DARKENING, max(wet, puddle) * isPorous * (1.0 - 0.5 * greenness));
  let film = wet * wet * smoothstep(0.35, 0.9, weather.wetness) * (1.0 - 0.75 * greenness);
  texel.roughness = mix(mix(given.roughness, min(given.roughness, mix(FILM_ROUGHNESS.x, FILM_ROUGHNESS.y, smoothstep(0.4, 0.62, lowness))), film), PUDDLE_ROUGHNESS, puddle);
  var surface = vec3f(0.0, 1.0, 0.0);
  if (puddle * weather.rain > 0.0 && pixelMetres(distance) < 0.05) {
    let rings = ringsAt(place * RINGS_A_METRE, view.time) + ringsAt(place * RINGS_A_METRE + 7.5, view.time);
    surface += 0.25 * vec3f(rings.x, 0.0, rings.y);
  }
  texel.normal = normalize(mix(given.normal, surface, puddle));
  return texel;
}

@fragment fn main(pixel: Pixel) -> @location(0) vec4u {
  let words = textureLoad(dry, vec2i(pixel.position.xy), 0);
  if (depthAt(pixel.uv) == 0.0 || !reflectsLight(words)) { return words; }
  var texel = unpackTexel(words);
  // A leaf is known by its finish, and sheds water.
  if (round(255.0 * texel.roughness) == ${LEAF_FINISH.roughness} && texel.metallic > 0.0) { return words; }
  let distance = distanceAt(pixel.uv);
  return packTexel(wetted(texel, positionAt(pixel.uv, distance), distance), motionOf(words));
}
`,
} satisfies Shader;

/** Each drop is a streak, in a box that wraps round the camera. Every second one is in a larger box. */
export const RAIN = {
  reads: ['lights'],
  slots: { weather: SKY_SLOTS.weather },
  blend: 'premultiplied',
  depth: 'test',
  primitive: { topology: 'triangle-strip' },
  wgsl: /* wgsl */ `${HASH_WGSL}${SHELTER_WGSL}
// They divide the view's cell.
const BOX_METRES = vec2f(8.0, 32.0);
const FALL_SPEED = 8.0;
const SHUTTER_SECONDS = 0.022;
const DROP_METRES = 0.0028;

struct Streak { @builtin(position) clip: vec4f, @location(0) place: vec2f, @location(1) color: vec4f }

@vertex fn corner(@builtin(vertex_index) index: u32, @builtin(instance_index) drop: u32) -> Streak {
  let box = BOX_METRES[drop % 2u];
  let look = weatherHash(vec3i(i32(drop), 1, 2));
  let speed = FALL_SPEED * (0.8 + 0.4 * look.x);
  let home = weatherHash(vec3i(i32(drop), 3, 4)) - vec3f(0.0, speed * view.time / box, 0.0);
  // The wind shears the box. Were it to carry the drops, a change of wind would throw them all.
  let lean = 0.5 * weather.wind / FALL_SPEED;
  let height = (fract(home.y - view.offset.y / box) - 0.5) * box;
  let across = (fract(home.xz - (view.offset.xz + lean * height) / box) - 0.5) * box;
  let centre = vec3f(across.x, height, across.y);
  let fall = vec3f(lean.x, -1.0, lean.y) * (speed * SHUTTER_SECONDS * sqrt(box / BOX_METRES.x));
  let place = vec2f(f32(index % 2u), f32(index / 2u)) * 2.0 - 1.0;
  let width = max(DROP_METRES, 0.8 * pixelMetres(dot(centre, view.forward)));
  let sideways = normalize(cross(fall, towardsCamera(centre)));
  let fade = smoothstep(0.3, 1.0, length(centre)) * smoothstep(0.5, 0.35, length(centre) / box);
  let below = f32(worldOf(centre).y < weather.base);
  let alpha = (0.08 + 0.24 * look.y * look.y) * sqrt(DROP_METRES / width) * fade * below * rainReaches(centre);
  let light = 1.3 * cubeRadiance(0.0, vec3f(0.0, 1.0, 0.0), 1.0);
  return Streak(clipOf(centre + 0.5 * fall * place.y + sideways * (width * place.x)), place, vec4f(light, 1.0) * alpha);
}

@fragment fn main(streak: Streak) -> @location(0) vec4f {
  let shape = 1.0 - streak.place * streak.place;
  return streak.color * (shape.x * shape.y);
}
`,
} satisfies Shader;
