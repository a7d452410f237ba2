// Gives birth to particles, and moves them.
import type { Shader } from '../../components/render-features.js';
import { slot } from '../../engine/gpu/bindings.js';
import { PARTICLE_WGSL, POOL_SLOTS, WORKGROUP } from './layout.js';

export const SIMULATE = {
  slots: { ...POOL_SLOTS, particles: slot.write('array<Particle>') },
  wgsl: /* wgsl */ `${PARTICLE_WGSL}
const TURN = 6.2831853;
// One that is born old catches up in steps of about this many seconds, and at most so many.
const CATCH_UP_SECONDS = 0.05;
const CATCH_UP_STEPS = 32.0;

fn streamOf(index: u32) -> u32 {
  var low = 0u;
  var high = pool.streamCount;
  while (high - low > 1u) {
    let middle = (low + high) / 2u;
    if (streams[middle].first <= index) { low = middle; } else { high = middle; }
  }
  return low;
}

// No part depends on its own axis, so the air neither gathers nor thins.
fn eddiesAt(place: vec3f, time: f32) -> vec3f {
  return 0.7 * sin(1.1 * place.yzx + time * vec3f(0.9, 1.3, -1.1)) + 0.5 * sin(2.9 * place.zxy + time * vec3f(-2.1, 1.7, 2.6) + 1.0);
}

// Exact for air that is steady over the step, so a path hardly depends on the frame rate.
fn advanced(stream: u32, given: Particle, seconds: f32, time: f32) -> Particle {
  let scale = max(length(streams[stream].axisY), 1e-6);
  let air = pool.wind * streams[stream].wind + eddiesAt(given.position / scale, time) * (streams[stream].turbulence * scale);
  let acceleration = vec3f(0.0, -streams[stream].gravity * scale, 0.0) + streams[stream].drag * (air - given.velocity);
  let loss = streams[stream].drag * seconds;
  let once = select((1.0 - exp(-loss)) / loss, 1.0 - 0.5 * loss, loss < 0.02);
  let twice = select((1.0 - once) / loss, 0.5 - loss / 6.0, loss < 0.02);
  var particle = given;
  particle.position += seconds * (given.velocity + acceleration * (seconds * twice));
  particle.velocity += acceleration * (seconds * once);
  particle.age += seconds;
  return particle;
}

fn withinCone(cosine: f32, luck: vec2f) -> vec3f {
  let rise = mix(1.0, cosine, luck.x);
  let run = sqrt(max(1.0 - rise * rise, 0.0));
  return vec3f(run * cos(TURN * luck.y), rise, run * sin(TURN * luck.y));
}

// Within a shape that is 1 across.
fn withinShape(shape: u32, seed: u32) -> vec3f {
  let luck = vec3f(particleLuck(seed, 1u), particleLuck(seed, 2u).x);
  if (shape == SHAPE_BOX) { return luck - 0.5; }
  if (shape == SHAPE_DISC) { return 0.5 * sqrt(luck.z) * withinCone(0.0, vec2f(1.0, luck.y)); }
  return 0.5 * pow(luck.z + 1e-9, 1.0 / 3.0) * withinCone(-1.0, luck.xy);
}

fn newborn(stream: u32, number: u32, age: f32) -> Particle {
  var particle: Particle;
  particle.seed = particleScrambled(particleScrambled(number) + streams[stream].seed);
  let luck = particleLuck(particle.seed, 3u);
  let life = mix(streams[stream].life.x, streams[stream].life.y, luck.x);
  if (age >= life || particleLuck(particle.seed, 4u).x >= streams[stream].intensity) { return particle; }
  let axes = mat3x3f(streams[stream].axisX, streams[stream].axisY, streams[stream].axisZ);
  particle.life = life;
  particle.position = axes * (withinShape(streams[stream].shape, particle.seed) * streams[stream].extent);
  particle.position -= streams[stream].moved * saturate(age / max(streams[stream].seconds, 1e-6));
  let heading = withinCone(streams[stream].spreadCosine, particleLuck(particle.seed, 5u));
  particle.velocity = axes * heading * mix(streams[stream].speed.x, streams[stream].speed.y, luck.y);
  let steps = clamp(ceil(age / CATCH_UP_SECONDS), 1.0, CATCH_UP_STEPS);
  for (var left = steps; left > 0.0; left -= 1.0) {
    particle = advanced(stream, particle, age / steps, streams[stream].time - age * left / steps);
  }
  return particle;
}

@compute @workgroup_size(${WORKGROUP}) fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= pool.end) { return; }
  let stream = streamOf(id.x);
  let capacity = streams[stream].capacity;
  let inRing = id.x - streams[stream].first;
  var particle: Particle;
  if (inRing < capacity) {
    let back = (streams[stream].head + capacity - inRing) % capacity;
    if (back < streams[stream].born) {
      let age = streams[stream].newestAge + f32(back / streams[stream].batch) * streams[stream].period;
      particle = newborn(stream, streams[stream].emitted - back, age);
    } else if (streams[stream].isNew == 0u && particles[id.x].age < particles[id.x].life) {
      particle = advanced(stream, particles[id.x], streams[stream].seconds, streams[stream].time - streams[stream].seconds);
      particle.position -= streams[stream].moved;
    }
  }
  if (streams[stream].wraps != 0u) {
    let span = max(streams[stream].extent.xz * length(streams[stream].axisY), vec2f(1e-6));
    let laps = span * round(particle.position.xz / span);
    particle.position -= vec3f(laps.x, 0.0, laps.y);
  }
  particle.indices = stream;
  particles[id.x] = particle;
}
`,
} satisfies Shader;
