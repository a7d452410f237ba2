import type { Shader } from '../../../components/render-features.js';
import { LAMP_WGSL, slot } from './api.js';
import { BATCH, BLOCK, CASCADE_PROBES } from './layout.js';
import { LOOKUP_WGSL } from './lookup.wgsl.js';
import { WORK, WORK_WGSL } from './probe-update.wgsl.js';
import { VOXEL_TRACE_WGSL } from './voxels.wgsl.js';

/** The illuminance of the directional lights on a voxel. `clear` is its hit's, from the view. */
export const DISTANT_LIGHT_WGSL = /* wgsl */ `
fn distantIlluminance(clear: vec3f, normal: vec3f) -> vec3f {
  var sum = vec3f(0.0);
  for (var index = 0u; index < 4u; index++) {
    let cosine = saturate(dot(normal, lighting.directions[index].xyz)) * f32(index < lighting.directionalCount);
    sum += lighting.colors[index].rgb * cosine;
    if (index == 0u && cosine > 0.0 && lighting.cascadeCount > 0u) { sum *= sunlitShare(clear, normal, 0.5); }
  }
  return sum;
}
`;

const LAMP_LIGHT_WGSL = /* wgsl */ `${LAMP_WGSL}
// A lamp's own fitting, and the wall that it hangs on, stop no light within this distance.
const FITTING_METRES = 0.3;

// Picks one lamp by its share of the unshadowed light, and lets its shadow stand for all (Talbot et al. 2005).
fn lampIlluminance(position: vec3f, normal: vec3f, hit: VoxelHit, level: u32, random: f32) -> vec3f {
  // A voxel may lie much nearer to a lamp than the surface that it stands for.
  let nearest = squared(grid.cascades[hit.level].spacing / ${BLOCK});
  var total = 0.0;
  var choice = random;
  var chosen = 0u;
  var color = vec3f(0.0);
  for (var index = 0u; index < work.lampCount; index++) {
    let light = nearLamps[index];
    let centre = light.position - inWorld(position);
    let direction = normalize(centre);
    let received = light.color * (facingIlluminance(light, direction, max(dot(centre, centre), nearest)) * saturate(dot(inWorld(normal), direction)));
    let weight = largest(received);
    if (!(weight > 0.0)) { continue; }
    total += weight;
    let share = weight / total;
    if (choice < share) {
      chosen = index;
      color = received / weight;
    }
    choice = select((choice - share) / (1.0 - share), choice / share, choice < share);
  }
  if (total == 0.0) { return color; }
  let toLamp = grid.spaces[0].turn * nearLamps[chosen].position - hit.clear;
  let reach = (length(toLamp) - FITTING_METRES) * f32(chosen < work.castingLamps);
  let blocker = traceVoxels(0u, hit.clear, normalize(toLamp), level, reach);
  return color * (total * f32(!blocker.found));
}
`;

/** Does one job in each workgroup, with a ray of each batch in each lane. Its view lies at the grid's centre. */
export const TRACE_PROBES = {
  name: 'probe rays',
  reads: ['lights'],
  slots: {
    work: slot.uniform(WORK),
    grid: slot.read('Grid'),
    voxels: slot.read('array<u32>'),
    probeLights: slot.read('array<ProbeLights>'),
    nearLamps: slot.read('array<Light>'),
    jobs: slot.read('array<Job>'),
    results: slot.write('array<Result>'),
  },
  wgsl: /* wgsl */ `${LOOKUP_WGSL}${VOXEL_TRACE_WGSL}${WORK_WGSL}${DISTANT_LIGHT_WGSL}${LAMP_LIGHT_WGSL}
const OCTANT_NODES = 15u;
// Sight is traced this many spacings along each axis, which is as far as the survey looks.
const SIGHT_REACH = 1.4;
// A probe is inside something if it sees more backs than this, and as many again as the fronts that it sees are worth.
const MOST_BACKS = 8u;
const FRONT_WORTH = 4u;
// From under the ground, the base of what stands on it is a sheet.
const SHEET_WORTH = 1u;
// A probe in a gap of fewer spacings than this is taken to be in the hollow of a wall.
const LEAST_GAP = 0.45;
// The light for a normal is moved back to the surface behind the probe, if one lies within this many spacings.
const REPROJECTION_REACH = 1.5;
const MOST_MAGNIFICATION = 4.0;
// Few rays find the sky through one opening, so each stands for a wide cone.
const SKY_BLUR = 0.45;
const INDOOR_SKY = 0.01;
const COARSE_METRES = 4.0;

var<workgroup> sights: array<u32, ${2 * BATCH}>;
// The rays that met the back of a surface, and in the upper half, the worth of those that met a front.
var<workgroup> sides: atomic<u32>;
var<workgroup> isInside: bool;
// The share of the sphere in which the probe sees the sky.
var<workgroup> ownSky: f32;

// The alpha of its radiance is 1 if it met nothing. 'sky' is what lies beyond, in either case.
struct Ray { radiance: vec4f, direction: vec3f, distance: f32, normal: vec3f, sky: vec3f }
var<workgroup> rays: array<Ray, ${BATCH}>;

fn storedLight(probe: u32, direction: u32) -> vec4f { return unpackLight(probeLights[probe].latest[direction]); }

// A coarse probe's sight may miss a passage. Indoors, where a little daylight would show, a ray makes sure.
fn isWalledOff(level: u32, place: vec3f, probePlace: vec3f) -> bool {
  let cascade = grid.cascades[level];
  if (ownSky > INDOOR_SKY || cascade.spacing < COARSE_METRES) { return false; }
  let offset = (probePlace - place) * cascade.spacing;
  let origin = cascade.corner + (place + PROBE_PLACE) * cascade.spacing;
  return traceVoxels(0u, origin, unitOr(offset, vec3f(1.0, 0.0, 0.0)), level, length(offset)).found;
}

// From the axes of the space that is traced to the world's.
fn inWorld(direction: vec3f) -> vec3f { return direction * grid.spaces[0].turn; }

// The octant is the corner of a cell that the probe lies at, so its bits are set where the rays go down an axis.
fn traceSight(origin: vec3f, level: u32, ray: u32) {
  var across = ray % OCTANT_NODES;
  var up = 0u;
  for (; across + up > OCTANT_STEPS; up++) { across -= OCTANT_STEPS + 1u - up; }
  let signs = 1.0 - 2.0 * vec3f((vec3u(ray / OCTANT_NODES) >> vec3u(0u, 1u, 2u)) & vec3u(1u));
  let steps = vec3f(vec3u(across, up, OCTANT_STEPS - across - up)) / f32(OCTANT_STEPS);
  let spacing = grid.cascades[level].spacing;
  let direction = normalize(steps) * signs;
  let hit = traceVoxels(0u, origin, direction, level, SIGHT_REACH * spacing / largest(abs(direction)));
  sights[ray] = 255u;
  if (!hit.found) { return; }
  sights[ray] = min(u32(hit.distance / (spacing * length(steps) * SIGHT_STEP)), 255u);
  let isBack = hit.distance == 0.0 || dot(surfaceOf(hit, direction).normal, direction) >= 0.0;
  atomicAdd(&sides, select(select(FRONT_WORTH, SHEET_WORTH, isSheet(hit)) << 16u, 1u, isBack));
}

fn packSights(octant: u32) -> vec4u {
  var words = vec4u(0u);
  var least = 255u;
  for (var node = 0u; node < OCTANT_NODES; node++) {
    let sight = sights[octant * OCTANT_NODES + node];
    words[node / 4u] |= sight << (8u * (node % 4u));
    least = min(least, sight);
  }
  return words | vec4u(0u, 0u, 0u, least << 24u);
}

// The first octant and the last have a node up and down each axis.
fn narrowestGap() -> f32 {
  let nodes = vec3u(octantNode(OCTANT_STEPS, 0u), octantNode(0u, OCTANT_STEPS), 0u);
  let opposite = nodes + 7u * OCTANT_NODES;
  let gaps = vec3u(sights[nodes.x] + sights[opposite.x], sights[nodes.y] + sights[opposite.y], sights[nodes.z] + sights[opposite.z]);
  return smallest(vec3f(gaps)) * SIGHT_STEP;
}

// A spherical Fibonacci lattice.
fn rayDirection(index: u32, count: u32) -> vec3f {
  let height = 1.0 - (2.0 * f32(index) + 1.0) / f32(count);
  let angle = f32((index * 2654435769u) >> 8u) * (2.0 * PI / 16777216.0);
  let radius = sqrt(1.0 - height * height);
  return vec3f(radius * cos(angle), height, radius * sin(angle));
}

fn radianceOf(hit: VoxelHit, surface: VoxelSurface, position: vec3f, origin: vec3f, level: u32, part: u32, random: f32) -> vec4f {
  let normal = surface.normal;
  if (largest(surface.albedo) == 0.0) { return vec4f(surface.glow * f32(part == DIRECT), 0.0); }
  if (part == DIRECT) {
    let illuminance = distantIlluminance(inWorld(hit.clear), inWorld(normal)) + lampIlluminance(position, normal, hit, level, random);
    return vec4f(surface.glow + surface.albedo * illuminance * (surface.matt / PI), 0.0);
  }
  // Where no probe has light yet, a surface is taken to be as open as the probe that sees it.
  let open = select(0.5 + 0.5 * normal.y, 1.0, work.isBody == 1u) * saturate(ownSky / OPEN_SKY);
  let found = lookUp(0u, hit.clear, vec3f(0.0), normal, origin - hit.clear, open);
  // In a body, the light from outside stays a share, however often it bounces.
  if (work.isBody == 1u) { return vec4f(surface.albedo * found.rgb, brightness(vec4f(surface.albedo, 0.0)) * found.a); }
  return vec4f(surface.albedo * (found.rgb + found.a * cubeRadiance(0.0, normal, 1.0)), 0.0);
}

fn traceRay(origin: vec3f, level: u32, part: u32, index: u32, count: u32) -> Ray {
  let direction = rayDirection(index, count);
  let sky = cubeRadiance(0.0, direction, SKY_BLUR) * f32(part == DIRECT && work.isBody == 0u);
  let hit = traceVoxels(0u, origin, direction, level, 1e30);
  if (!hit.found) { return Ray(vec4f(sky, f32(part == DIRECT)), direction, 1e9, -direction, sky); }
  let surface = surfaceOf(hit, direction);
  let random = f32((index * 3242174889u) >> 8u) / 16777216.0;
  let radiance = radianceOf(hit, surface, origin + direction * hit.distance, origin, level, part, random);
  return Ray(vec4f(sanitized(radiance.rgb), radiance.a), direction, max(hit.distance, 1e-3), unitOr(surface.normal, -direction), sky);
}

// A probe is nearer to the room's light than the wall behind it is, and would make that too bright. So a ray counts for
// the form factor that its patch of the world has from the wall.
fn formFactor(ray: Ray, normal: vec3f, setBack: f32) -> f32 {
  let offset = ray.direction + normal * (setBack / ray.distance);
  let nearness = inverseSqrt(dot(offset, offset) + 1e-6);
  let turned = saturate(0.1 - dot(ray.normal, offset) * nearness) / saturate(0.1 + saturate(-dot(ray.normal, ray.direction)));
  return saturate(dot(normal, offset) * nearness) * min(nearness * nearness * turned, MOST_MAGNIFICATION);
}

@compute @workgroup_size(${BATCH}) fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let job = jobs[group.x];
  let result = &results[group.x];
  let level = job.probe / ${CASCADE_PROBES}u;
  let cascade = grid.cascades[level];
  let origin = cascade.corner + (vec3f(probePlace(job.probe, cascade.wrap)) + PROBE_PLACE) * cascade.spacing;

  if ((job.tasks & SIGHT) != 0u) {
    for (var ray = lane; ray < 8u * OCTANT_NODES; ray += ${BATCH}u) { traceSight(origin, level, ray); }
    workgroupBarrier();
    if (lane < 8u) { (*result).visibility[lane] = packSights(lane); }
    if (lane == 0u) {
      let met = atomicLoad(&sides);
      isInside = (met & 0xffffu) > MOST_BACKS + (met >> 16u) || narrowestGap() < LEAST_GAP;
      (*result).isInside = u32(isInside);
    }
    if (workgroupUniformLoad(&isInside)) { return; }
  }

  // Each of the first lanes sums the rays for one direction.
  let normal = unitOr(vec3f(vec3u(lane, lane / 3u, lane / 9u) % 3u) - 1.0, vec3f(0.0));
  let reach = REPROJECTION_REACH * cascade.spacing * f32(lane < 27u && lane != MEAN);
  let setBack = traceVoxels(0u, origin, -normal, level, reach).distance;
  for (var part = DIRECT; part <= BOUNCE; part *= 2u) {
    if ((job.tasks & part) == 0u) { continue; }
    if (lane == MEAN && (job.tasks & DIRECT) == 0u) { ownSky = unpackLight(probeLights[job.probe].direct[MEAN]).a; }
    workgroupBarrier();
    let batches = select(1u, job.batches, part == DIRECT);
    var sum = vec4f(0.0);
    var squares = 0.0;
    var total = 1e-9;
    var wholeSky = vec4f(0.0, 0.0, 0.0, 1e-9);
    for (var batch = 0u; batch < batches; batch++) {
      rays[lane] = traceRay(origin, level, part, batch * ${BATCH}u + lane, batches * ${BATCH}u);
      workgroupBarrier();
      for (var other = 0u; other < ${BATCH}u && lane < 27u; other++) {
        let ray = rays[other];
        let weight = select(formFactor(ray, normal, setBack), 1.0, lane == MEAN);
        sum += ray.radiance * weight;
        squares += squared(brightness(ray.radiance));
        total += weight;
        wholeSky += vec4f(ray.sky, 1.0) * saturate(dot(normal, ray.direction));
      }
      workgroupBarrier();
    }
    let mean = sum / total;
    if (lane == MEAN && part == DIRECT) {
      (*result).deviation = sqrt(max(squares / total - squared(brightness(mean)), 0.0));
      ownSky = mean.a;
    }
    // Shading adds its share of the prefiltered sky in place of these rays' estimate, so in the open it is exact.
    let light = packLight(vec4f(mean.rgb - wholeSky.rgb * (mean.a / wholeSky.a), mean.a));
    if (lane < 27u && part == DIRECT) { (*result).direct[lane] = light; }
    if (lane < 27u && part == BOUNCE) { (*result).bounce[lane] = light; }
  }
}
`,
} satisfies Shader;
