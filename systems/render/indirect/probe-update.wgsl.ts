// Keeps account of the probes' work. A probe's light has two parts: the direct part is what the sky, the lights and
// glowing things send to it with one bounce at most, and takes many rays; the bounce part is what other probes light, and
// takes few rays several times over. Rays never vary, so the result does not flicker, and is final once it is found.
import { ComputePass, Struct, slot } from './api.js';
import { CASCADE_PROBES, MOST_CASCADES, PROBES, VOXEL_WORDS } from './layout.js';
import { GRID_WGSL } from './lookup.wgsl.js';
import { VOXEL_ADDRESS_WGSL } from './voxels.wgsl.js';

export const MOST_JOBS = 2048;
export const JOB_BYTES = 16;
export const RESULT_BYTES = 576;
export const STATE_BYTES = 36;
export const LIGHTS_BYTES = 432;
export const WORKGROUP = 64;

/**
 * Probes near the camera have extra turns while their light changes, or they would wait for kilometres of others. Each
 * tier is some cascades, out to `radius` spacings from their middles. With those before it, it may spend `share` of the
 * budget. The last is all the probes. The first two are for direct light alone, just after a change: bounces would
 * spread the old light again, and take the rays that are needed to put it out.
 */
const TIERS = [
  { first: 0, end: 1, radius: 4.5, share: 0.95 },
  { first: 0, end: 2, radius: PROBES, share: 0.95 },
  { first: 0, end: 1, radius: 4.5, share: 0.55 },
  { first: 0, end: 2, radius: PROBES, share: 0.7 },
  { first: 2, end: 4, radius: PROBES, share: 0.75 },
  { first: 0, end: MOST_CASCADES, radius: PROBES, share: 1 },
] as const;
/** Where the schedule begins: after a change in the world or in a body, in other frames, and with no extra turns. */
export const FIRST_TIER = { world: 0, body: 1, usual: 2, even: TIERS.length - 1 } as const;
export const QUEUE_BYTES = 48;

export const WORK = new Struct('Work', {
  /** It rises when the light or the voxels change. */
  epoch: 'u32',
  /** The finest cascade whose probes may be traced. */
  firstLevel: 'u32',
  /** The batches of rays to spend. */
  budget: 'u32',
  /** One of `FIRST_TIER`. */
  firstTier: 'u32',
  /** 1 if the probes are a body's, and not the world's. */
  isBody: 'u32',
  /** 0 while bounces must wait, since the light that they would read is out of date. */
  bounces: 'u32',
  mostBatches: 'u32',
  easeFrames: 'u32',
  lampCount: 'u32',
  castingLamps: 'u32',
});

export const SURVEYED = new Struct('Surveyed', { wrap: 'vec3i', level: 'u32', moved: 'vec3i' });

export const WORK_WGSL = /* wgsl */ `
const SIGHT = 1u;
const DIRECT = 2u;
const BOUNCE = 4u;
const FEWEST_BATCHES = 2u;
// The index of the mean over all directions.
const MEAN = 13u;
// A probe is in the open if the sky fills this share of the sphere.
const OPEN_SKY = 0.3;

struct ProbeState {
  // Of the voxels round it, or 0 if there are none.
  hash: u32,
  isLive: u32,
  // The tasks that it must do next.
  next: u32,
  epoch: u32,
  batches: u32,
  bouncesLeft: u32,
  // Whether its last turn changed its light.
  isChanging: u32,
  // One more than the index of its job in this round, or 0.
  job: u32,
  easeLeft: u32,
}

// The latest light is the sum of both parts. What is shown follows it over a few frames.
struct ProbeLights { direct: array<vec2u, 27>, latest: array<vec2u, 27> }
// An extra turn does not count among a probe's bounces, which must last until far probes have caught up.
struct Job { probe: u32, tasks: u32, batches: u32, isExtra: u32 }

struct Result {
  visibility: array<vec4u, 8>,
  direct: array<vec2u, 27>,
  bounce: array<vec2u, 27>,
  // Of the direct rays' brightness.
  deviation: f32,
  isInside: u32,
}

fn brightness(light: vec4f) -> f32 { return (light.r + light.g + light.b) / 3.0; }
`;

/** After a cascade has been drawn: finds its blocks that hold voxels. */
export const HASH_BLOCKS = new ComputePass({
  name: 'voxel blocks',
  slots: { surveyed: slot.uniform(SURVEYED), voxels: slot.write('array<atomic<u32>>') },
  wgsl: /* wgsl */ `${VOXEL_ADDRESS_WGSL}
@compute @workgroup_size(4, 4, 4) fn main(@builtin(global_invocation_id) block: vec3u) {
  let level = surveyed.level;
  var hash = 0u;
  var bits = 0u;
  for (var word = 0; word < 16; word++) {
    let voxel = 8 * vec3i(block) + vec3i(4 * (word % 2), 2 * (word / 4), 4 * (word / 2 % 2));
    let solid = atomicLoad(&voxels[maskAddress(level, voxel) + ${VOXEL_WORDS.solid}u]);
    hash = (hash ^ (hash >> 15u) ^ solid) * 2654435769u;
    bits |= solid;
  }
  if (bits == 0u) { return; }
  atomicStore(&voxels[blockAddress(level, vec3i(block))], hash | 1u);
  for (var axis = 0u; axis < 3u; axis++) { atomicOr(&voxels[cascadeStart(level) + axis], 1u << block[axis]); }
}
`,
});

/** Then finds its probes that are new, or have new voxels round them. */
export const SURVEY = new ComputePass({
  name: 'probe survey',
  slots: {
    surveyed: slot.uniform(SURVEYED),
    voxels: slot.read('array<u32>'),
    states: slot.write('array<ProbeState>'),
    grid: slot.write('Grid'),
  },
  wgsl: /* wgsl */ `${VOXEL_ADDRESS_WGSL}${GRID_WGSL}${WORK_WGSL}
fn isInCascade(place: vec3i) -> bool { return all(vec3u(place) < vec3u(${PROBES}u)); }

@compute @workgroup_size(4, 4, 4) fn main(@builtin(global_invocation_id) place: vec3u) {
  var hash = 0u;
  var bits = 0u;
  for (var neighbour = 0; neighbour < 27; neighbour++) {
    let block = vec3i(place) + vec3i(neighbour % 3, neighbour / 3 % 3, neighbour / 9) - 1;
    let word = select(0u, voxels[blockAddress(surveyed.level, block)], isInCascade(block));
    hash = hash * 3242174889u + word;
    bits |= word;
  }
  hash |= bits & 1u;
  let probe = probeIndex(surveyed.level, vec3u(surveyed.wrap), place);
  var state = states[probe];
  if (hash == 0u || !isInCascade(vec3i(place) + surveyed.moved)) {
    state = ProbeState();
    grid.probes[probe].presence = 0.0;
  }
  if (hash != state.hash) { state.next |= select(SIGHT | DIRECT | BOUNCE, SIGHT, state.isLive == 1u); }
  state.hash = hash;
  states[probe] = state;
}
`,
});

const SCHEDULERS = 128;

/** Takes the probes that have work in turn, until the budget is spent. It is one workgroup, so that runs repeat. */
export const SCHEDULE = new ComputePass({
  name: 'probe schedule',
  slots: {
    work: slot.uniform(WORK),
    states: slot.write('array<ProbeState>'),
    jobs: slot.write('array<Job>'),
    grid: slot.read('Grid'),
    queue: slot.write('Queue'),
  },
  wgsl: /* wgsl */ `${GRID_WGSL}${WORK_WGSL}
struct Queue { workgroups: vec3u, cursors: array<u32, ${TIERS.length}> }
struct Tier { first: u32, end: u32, radius: f32, share: f32 }

const TIERS = array(${TIERS.map((tier) => `Tier(${Object.values(tier).join(', ')})`).join(', ')});

// For each lane: the batches and the jobs that its probes want.
var<workgroup> wanted: array<vec2u, ${SCHEDULERS}>;
var<workgroup> batchesTaken: atomic<u32>;
var<workgroup> jobsTaken: atomic<u32>;
var<workgroup> passed: atomic<u32>;

fn jobFor(probe: u32, tier: Tier, isDirectOnly: bool) -> Job {
  let state = states[probe];
  let isExtra = tier.share < 1.0;
  let mayBounce = work.bounces == 1u && !(isDirectOnly && state.isLive == 1u);
  var tasks = state.next & select(SIGHT | DIRECT, SIGHT | DIRECT | BOUNCE, mayBounce);
  if (tasks == 0u && state.isLive == 1u) {
    let bounces = mayBounce && state.bouncesLeft > 0u && (state.isChanging == 1u || !isExtra);
    tasks = select(select(0u, BOUNCE, bounces), DIRECT, state.epoch != work.epoch);
  }
  let level = probe / ${CASCADE_PROBES}u;
  if (tasks == 0u || state.job != 0u || level < work.firstLevel) { return Job(); }
  let fromMiddle = abs(vec3f(probePlace(probe, grid.cascades[level].wrap)) - ${(PROBES - 1) / 2});
  if (any(fromMiddle > vec3f(tier.radius))) { return Job(); }
  return Job(probe, tasks, clamp(state.batches, FEWEST_BATCHES, work.mostBatches), u32(isExtra));
}

fn costOf(job: Job) -> vec2u {
  let has = vec3u((vec3u(job.tasks) & vec3u(SIGHT, DIRECT, BOUNCE)) != vec3u(0u));
  return vec2u(dot(has, vec3u(1u, job.batches, 1u)), u32(job.tasks != 0u));
}

// Each lane has a run of the tier's probes, from its cursor on. Returns where the next round begins.
fn takeTier(index: u32, cursor: u32, lane: u32) -> u32 {
  let tier = TIERS[index];
  let isDirectOnly = index < ${FIRST_TIER.usual}u;
  let first = min(tier.first, grid.count) * ${CASCADE_PROBES}u;
  let count = min(tier.end, grid.count) * ${CASCADE_PROBES}u - first;
  let run = count / ${SCHEDULERS}u;
  var own = vec2u(0u);
  for (var turn = lane * run; turn < (lane + 1u) * run; turn++) { own += costOf(jobFor(first + (cursor + turn) % count, tier, isDirectOnly)); }
  wanted[lane] = own;
  var spent = vec2u(atomicLoad(&batchesTaken), atomicLoad(&jobsTaken));
  if (lane == 0u) { atomicStore(&passed, 0u); }
  workgroupBarrier();

  for (var other = 0u; other < lane; other++) { spent += wanted[other]; }
  let most = min(vec2u(tier.share * vec2f(f32(work.budget), ${MOST_JOBS})), spent + own);
  for (var turn = lane * run; turn < (lane + 1u) * run && all(spent < most); turn++) {
    let job = jobFor(first + (cursor + turn) % count, tier, isDirectOnly);
    if (job.tasks == 0u) { continue; }
    jobs[spent.y] = job;
    spent += costOf(job);
    states[job.probe].job = spent.y;
    atomicMax(&batchesTaken, spent.x);
    atomicMax(&jobsTaken, spent.y);
    atomicMax(&passed, turn + 1u);
  }
  workgroupBarrier();
  storageBarrier();
  return (cursor + atomicLoad(&passed)) % max(count, 1u);
}

@compute @workgroup_size(${SCHEDULERS}) fn main(@builtin(local_invocation_index) lane: u32) {
  for (var tier = work.firstTier; tier < ${TIERS.length}u; tier++) {
    let cursor = takeTier(tier, queue.cursors[tier], lane);
    if (lane == 0u) { queue.cursors[tier] = cursor; }
  }
  if (lane == 0u) { queue.workgroups = vec3u(atomicLoad(&jobsTaken), 1u, 1u); }
}
`,
});

/** Takes the results of a round, which tracing could not write while it read the probes, and eases what is shown. */
export const COMMIT = new ComputePass({
  name: 'probe update',
  slots: {
    work: slot.uniform(WORK),
    jobs: slot.read('array<Job>'),
    results: slot.read('array<Result>'),
    states: slot.write('array<ProbeState>'),
    probeLights: slot.write('array<ProbeLights>'),
    grid: slot.write('Grid'),
  },
  wgsl: /* wgsl */ `${GRID_WGSL}${WORK_WGSL}
// The error that random rays would leave, as a share of the light. Evenly spread ones leave less.
const RAY_ERROR = 0.07;
// Where the sky fills none of the sphere, and in the open, where light soon escapes.
const BOUNCES = vec2f(8.0, 2.0);
// The last bounce is repeated while it changes the light by more than this share.
const SETTLED = 0.02;
const LARGEST_HALF = 65000.0;

fn batchesFor(deviation: f32, mean: vec4f) -> u32 {
  // In a room, the few rays so far may all have missed the one patch of sun.
  if (mean.a < 0.2 * OPEN_SKY) { return work.mostBatches; }
  let spread = deviation / (RAY_ERROR * brightness(mean) + 1e-9);
  let rays = spread * spread;
  return min(1u << u32(clamp(ceil(log2(rays / ${WORKGROUP} + 1.0)), 1.0, 8.0)), work.mostBatches);
}

fn storeLight(job: Job, index: u32, isNew: bool) {
  let lights = &probeLights[job.probe];
  // When a light goes out, or the sky is shut out, so does most of its bounce, which would otherwise fade over many rounds.
  var kept = vec4f(f32(!isNew));
  if ((job.tasks & DIRECT) != 0u) {
    let before = unpackLight((*lights).direct[MEAN]);
    let now = unpackLight(results[index].direct[MEAN]);
    if (brightness(now) < 0.5 * brightness(before)) { kept *= vec4f(vec3f(saturate(brightness(now) / brightness(before))), 1.0); }
    if (now.a < 0.5 * before.a && before.a > 0.2 * OPEN_SKY) { kept *= now.a / before.a; }
  }
  for (var direction = 0u; direction < 27u; direction++) {
    var direct = unpackLight((*lights).direct[direction]);
    var bounce = (unpackLight((*lights).latest[direction]) - direct) * kept;
    if ((job.tasks & DIRECT) != 0u) { direct = unpackLight(results[index].direct[direction]); }
    if ((job.tasks & BOUNCE) != 0u) { bounce = unpackLight(results[index].bounce[direction]); }
    (*lights).direct[direction] = packLight(direct);
    (*lights).latest[direction] = packLight(min(direct + bounce, vec4f(LARGEST_HALF)));
  }
}

fn commit(given: ProbeState) -> ProbeState {
  var state = given;
  let index = state.job - 1u;
  let job = jobs[index];
  let probe = job.probe;
  if ((job.tasks & SIGHT) != 0u) {
    grid.probes[probe].visibility = results[index].visibility;
    if (results[index].isInside == 1u) {
      grid.probes[probe].presence = -1.0;
      return ProbeState(state.hash, 0u, 0u, 0u, 0u, 0u, 0u, 0u, 0u);
    }
  }
  let before = brightness(unpackLight(probeLights[probe].latest[MEAN]));
  storeLight(job, index, state.isLive == 0u);
  let mean = unpackLight(probeLights[probe].latest[MEAN]);
  if (state.isLive == 0u) {
    grid.probes[probe].light = probeLights[probe].latest;
    grid.probes[probe].presence = 0.0;
  }
  if ((job.tasks & DIRECT) != 0u) {
    // Other rays give slightly other light, so their number is slow to fall.
    let wanted = batchesFor(results[index].deviation, mean);
    state.batches = select(wanted, job.batches, 2u * wanted == job.batches);
    state.epoch = select(work.epoch, 0u, state.batches > job.batches);
    state.bouncesLeft = u32(mix(BOUNCES.x, BOUNCES.y, saturate(mean.a / OPEN_SKY)) + 0.5);
    state.isChanging = 1u;
  } else if ((job.tasks & BOUNCE) != 0u) {
    state.isChanging = u32(abs(brightness(mean) - before) > SETTLED * before);
    state.bouncesLeft = max(max(state.bouncesLeft, 1u) + job.isExtra - 1u, state.isChanging);
  }
  // Light that never stops changing must not keep it from its bounces.
  state.next = select(0u, BOUNCE, (job.tasks & (DIRECT | BOUNCE)) == DIRECT);
  state.isLive = 1u;
  state.job = 0u;
  state.easeLeft = work.easeFrames;
  return state;
}

@compute @workgroup_size(${WORKGROUP}) fn main(@builtin(global_invocation_id) id: vec3u) {
  let probe = id.x;
  var state = states[probe];
  if (state.job == 0u && state.easeLeft == 0u) { return; }
  if (state.job != 0u) { state = commit(state); }
  state.easeLeft = min(state.easeLeft, work.easeFrames);
  if (state.easeLeft > 0u) {
    let step = 1.0 / f32(state.easeLeft);
    for (var direction = 0u; direction < 27u; direction++) {
      let shown = &grid.probes[probe].light[direction];
      *shown = packLight(mix(unpackLight(*shown), unpackLight(probeLights[probe].latest[direction]), step));
    }
    grid.probes[probe].presence = mix(grid.probes[probe].presence, 1.0, step);
    state.easeLeft--;
  }
  states[probe] = state;
}
`,
});
