// For one camera: has particles meet what is on screen, lights those in view, and lists them from far to near by a counting sort.
import type { Shader } from '../../components/render-features.js';
import { slot } from '../../engine/gpu/bindings.js';
import { PARTICLE_WGSL, POOL_SLOTS, SLICES, WORKGROUP } from './layout.js';

const particles = slot.write('array<Particle>');
const counts = slot.write('array<atomic<u32>>');

export const CULL = {
  reads: ['depth', 'gbuffer'],
  slots: { ...POOL_SLOTS, particles, counts },
  wgsl: /* wgsl */ `${PARTICLE_WGSL}
// A surface on screen is taken to be this thick, besides what a particle goes in a step.
const THICKNESS_METRES = 0.25;
const FRICTION = 0.25;
// The slices cover the distances between these powers of two.
const SLICED_OCTAVES = vec2f(-3.0, 13.0);

fn collided(stream: u32, given: Particle, position: vec3f) -> Particle {
  let clip = clipOf(position);
  let uv = uvOfClip(clip);
  if (clip.w <= 0.0 || any(uv != saturate(uv)) || depthAt(uv) == 0.0) { return given; }
  let normal = texelAt(uv).smoothNormal;
  let surface = positionAt(uv, distanceAt(uv));
  let sunk = dot(surface - position, normal);
  let closing = -dot(given.velocity, normal);
  let reach = THICKNESS_METRES + length(given.velocity) * streams[stream].seconds;
  // At a grazing angle, what has just gone through a surface is far behind it along the line of sight.
  let grazing = max(dot(normal, towardsCamera(surface)), 0.1);
  if (sunk <= 0.0 || closing <= 0.0 || sunk > reach || distance(surface, position) * grazing > reach) { return given; }
  var particle = given;
  particle.position += normal * sunk;
  particle.velocity = (given.velocity + normal * closing) * (1.0 - FRICTION) + normal * (closing * streams[stream].bounce);
  if (streams[stream].collision == COLLISION_DIE) { particle.life = 0.0; }
  return particle;
}

@compute @workgroup_size(${WORKGROUP}) fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= pool.end) { return; }
  var particle = particles[id.x];
  let stream = particle.indices & 0xffffu;
  let emitter = streams[stream].place + pool.shift;
  if (streams[stream].collision != COLLISION_NONE && particle.age < particle.life) {
    particle = collided(stream, particle, emitter + particle.position);
  }
  let position = emitter + particle.position;
  let radius = particleWidth(stream, particle) + streams[stream].stretch * length(particle.velocity);
  var isSeen = particle.age < particle.life;
  // A ribbon reaches to its neighbour, however far that is.
  for (var plane = 0; plane < 4 && streams[stream].isRibbon == 0u; plane++) {
    isSeen = isSeen && dot(view.planes[plane], vec4f(position, 1.0)) >= -radius;
  }
  let octave = log2(max(dot(position, view.forward), 1e-6));
  let slice = u32(saturate((SLICED_OCTAVES.y - octave) / (SLICED_OCTAVES.y - SLICED_OCTAVES.x)) * f32(SLICES - 1u));
  if (isSeen) { atomicAdd(&counts[slice], 1u); }
  particle.indices = stream | (select(UNSEEN, slice, isSeen) << 16u);
  particles[id.x] = particle;
}
`,
} satisfies Shader;

export const LIGHT = {
  reads: ['lights'],
  slots: { ...POOL_SLOTS, particles },
  wgsl: /* wgsl */ `${PARTICLE_WGSL}
// A cloud sends back about this share of what a surface that faces the light does, and more when it is seen against the sun.
const SCATTERED = vec2f(0.62, 1.1);

fn particleColor(stream: u32, particle: Particle) -> vec4f {
  let last = streams[stream].colorKeys - 1u;
  let place = saturate(particle.age / particle.life) * f32(last);
  return mix(streams[stream].colors[u32(place)], streams[stream].colors[min(u32(place) + 1u, last)], fract(place));
}

fn scatteredAt(position: vec3f) -> vec3f {
  let toSun = select(vec3f(0.0), lighting.directions[0].xyz, lighting.directionalCount > 0u);
  let toCamera = towardsCamera(position);
  let normal = unitOr(toSun + 0.45 * toCamera + vec3f(0.0, 0.4, 0.0), toCamera);
  let against = saturate(-dot(toSun, toCamera));
  return shaded(Texel(normal, normal, vec3f(1.0), 1.0, 0.0, 1.0), position) * mix(SCATTERED.x, SCATTERED.y, against * against);
}

@compute @workgroup_size(${WORKGROUP}) fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= pool.end || particles[id.x].indices >> 16u == UNSEEN) { return; }
  let particle = particles[id.x];
  let stream = particle.indices & 0xffffu;
  let position = streams[stream].place + pool.shift + particle.position;
  let color = particleColor(stream, particle);
  let opacity = saturate(color.a);
  var light: vec4f;
  if (streams[stream].isLit != 0u) {
    light = vec4f(fogged(color.rgb * scatteredAt(position), position), 1.0);
  } else {
    light = vec4f(max(fogged(color.rgb, position) - fogged(vec3f(0.0), position), vec3f(0.0)), 0.0);
  }
  light = vec4f(sanitized(light.rgb), light.a) * opacity;
  particles[id.x].light = vec2u(pack2x16float(light.rg), pack2x16float(light.ba));
}
`,
} satisfies Shader;

const SCANNERS = 128;

/** Turns each slice's count into its start in the list, and fills in the draw. */
export const SCAN = {
  slots: { counts: slot.write('array<u32>'), draw: slot.write('array<u32, 4>') },
  wgsl: /* wgsl */ `
const EACH = ${SLICES / SCANNERS}u;
var<workgroup> totals: array<u32, ${SCANNERS}>;

@compute @workgroup_size(${SCANNERS}) fn main(@builtin(local_invocation_index) lane: u32) {
  var total = 0u;
  for (var slice = lane * EACH; slice < (lane + 1u) * EACH; slice++) { total += counts[slice]; }
  totals[lane] = total;
  workgroupBarrier();
  var start = 0u;
  for (var before = 0u; before < lane; before++) { start += totals[before]; }
  for (var slice = lane * EACH; slice < (lane + 1u) * EACH; slice++) {
    let count = counts[slice];
    counts[slice] = start;
    start += count;
  }
  if (lane == ${SCANNERS - 1}u) { draw = array(6u * start, 1u, 0u, 0u); }
}
`,
} satisfies Shader;

export const LIST = {
  slots: { ...POOL_SLOTS, particles: slot.read('array<Particle>'), counts, order: slot.write('array<u32>') },
  wgsl: /* wgsl */ `${PARTICLE_WGSL}
@compute @workgroup_size(${WORKGROUP}) fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= pool.end) { return; }
  let slice = particles[id.x].indices >> 16u;
  if (slice != UNSEEN) { order[atomicAdd(&counts[slice], 1u)] = id.x; }
}
`,
} satisfies Shader;
