import { lent } from '../lent.js';

const { ComputePass, slot, FITTING_OFFSET_METRES, INDEX_BITS, INSTANCE_WGSL, LEVEL_FADE_STEPS } = lent;
const { MATH_WGSL, OBJECT_WGSL, VIEW, VIEW_WGSL } = lent;

export const CULL_WORKGROUP = 64;

/** Tests each instance or mesh by frustum, size and the Hi-Z pyramid, picks its LOD, and lists it for that level's draw. */
export const CULL_INSTANCES = new ComputePass({
  name: 'instance culling',
  slots: {
    view: slot.uniform(VIEW),
    objects: slot.read('array<Object>'),
    instances: slot.read('array<f32>'),
    shapes: slot.read('array<Shape>'),
    work: slot.read('Work'),
    hiZ: slot.texture('unfilterable-float'),
    buckets: slot.write('array<Bucket>'),
    list: slot.write('array<vec2u>'),
  },
  wgsl: /* wgsl */ `${MATH_WGSL}${VIEW_WGSL}${OBJECT_WGSL}${INSTANCE_WGSL}
// With a stride of 1, the instances are entities with a Mesh, and a job's owner is their shape and not an entity.
override INSTANCE_STRIDE: u32;
override LOD_PIXELS: f32;
// Pixels along a texel of the pyramid's first level, or 0 with no pyramid.
override HI_Z_STRIDE: f32;
// A level dissolves into the next over this last share of its distance.
override FADE_SHARE: f32;
// In the sun's shadows: the metres of detail that a penumbra hides, for each that its caster lies beyond the cascade.
override PENUMBRA: f32;
// A caster is no finer than the camera's own level, or a tree's mesh would shade its impostor. This allows for the dissolve.
const SEEN_MARGIN = 1.15;

struct Shape { centre: vec3f, radius: f32, firstBucket: f32, levelCount: f32, reach: f32, smallestPixels: f32, fittingScale: f32 }
struct Job { firstWorkgroup: u32, firstInstance: u32, count: u32, owner: u32 }
struct Work { @size(16) jobCount: u32, jobs: array<Job> }
struct Bucket { indexCount: u32, @size(16) instanceCount: atomic<u32>, listStart: u32, error: f32, lostReach: f32 }

fn jobOf(workgroup: u32) -> Job {
  var low = 0u;
  var high = work.jobCount;
  while (high - low > 1u) {
    let middle = (low + high) / 2u;
    if (work.jobs[middle].firstWorkgroup <= workgroup) { low = middle; } else { high = middle; }
  }
  return work.jobs[low];
}

fn isOccluded(centre: vec3f, radius: f32, nearest: f32) -> bool {
  if (nearest <= view.near) { return false; }
  let uv = uvOfClip(view.clipFromRelative * vec4f(centre, 1.0));
  // Off the axis, a sphere's outline is stretched.
  let slant = select(1.0, length(centre) / (nearest + radius), view.perspective != 0u);
  let reach = radius * slant / pixelMetres(nearest);
  let low = vec2i(clamp(uv * view.size - reach, vec2f(0.0), view.size - 1.0) / max(HI_Z_STRIDE, 1.0));
  let high = vec2i(clamp(uv * view.size + reach, vec2f(0.0), view.size - 1.0) / max(HI_Z_STRIDE, 1.0));
  let level = u32(firstLeadingBit(max(max(high.x - low.x, high.y - low.y) - 1, 0)) + 1);
  if (level >= textureNumLevels(hiZ)) { return false; }
  var farthest = 1.0;
  for (var corner = 0u; corner < 4u; corner++) {
    let texel = select(low, high, vec2(corner % 2u == 1u, corner >= 2u)) >> vec2u(level);
    farthest = min(farthest, textureLoad(hiZ, texel, level).y);
  }
  return nearest > linearDepth(farthest);
}

fn append(bucket: u32, item: vec2u) {
  list[buckets[bucket].listStart + atomicAdd(&buckets[bucket].instanceCount, 1u)] = item;
}

@compute @workgroup_size(${CULL_WORKGROUP})
fn main(
  @builtin(workgroup_id) inGrid: vec3u,
  @builtin(num_workgroups) grid: vec3u,
  @builtin(local_invocation_index) lane: u32,
) {
  let workgroup = inGrid.y * grid.x + inGrid.x;
  let job = jobOf(workgroup);
  let within = (workgroup - job.firstWorkgroup) * ${CULL_WORKGROUP}u + lane;
  if (within >= job.count) { return; }
  var item = vec2u(job.owner, job.firstInstance + within);
  var instance = Instance(vec3f(0.0), vec4f(0.0, 0.0, 0.0, 1.0), vec3f(1.0), vec3f(1.0), job.owner);
  if (INSTANCE_STRIDE == 1u) { item = vec2u(u32(instances[item.y]), 0u); } else { instance = instanceAt(item.y); }
  let shape = shapes[instance.shape];
  let object = objects[item.x];
  // The most that the matrix stretches anything. It is exact without shear, and too large with it (Gershgorin).
  let gram = object.rows * transpose(object.rows);
  let scale = largest(abs(instance.scale)) * sqrt(largest(abs(gram[0].xyz) + abs(gram[1].xyz) + abs(gram[2].xyz)));
  let centre = relativeTo(object, instance.position + turnedBy(instance.rotation, shape.centre * instance.scale));
  let radius = shape.radius * scale + shape.reach;
  for (var plane = 0; plane < 6; plane++) {
    if (!(dot(view.planes[plane], vec4f(centre, 1.0)) >= -radius)) { return; }
  }
  let nearest = dot(centre, view.forward) - radius;
  let pixel = pixelMetres(max(nearest, 0.0)) + PENUMBRA * max(-nearest - 0.5 * view.far, 0.0);
  if (radius < shape.smallestPixels * pixel) { return; }
  if (radius < view.fitting * shape.fittingScale && length(centre) < min(radius, ${FITTING_OFFSET_METRES} * shape.fittingScale)) { return; }
  if (HI_Z_STRIDE > 0.0 && isOccluded(centre, radius, nearest)) { return; }

  var bucket = u32(shape.firstBucket);
  let coarsest = bucket + u32(shape.levelCount) - 1u;
  let seen = select(0.0, SEEN_MARGIN * view.seenFrom.w * distance(centre, view.seenFrom.xyz), PENUMBRA > 0.0);
  let allowed = max(LOD_PIXELS * pixel, seen);
  while (bucket < coarsest && buckets[bucket + 1u].error * scale + buckets[bucket + 1u].lostReach <= allowed) {
    bucket++;
  }
  if (FADE_SHARE > 0.0 && bucket < coarsest) {
    let left = (1.0 - LOD_PIXELS * pixel / (buckets[bucket + 1u].error * scale)) / FADE_SHARE;
    let steps = i32(ceil(saturate(left) * ${LEVEL_FADE_STEPS}));
    if (steps > 0 && steps < ${LEVEL_FADE_STEPS}) {
      append(bucket + 1u, item + vec2u(0u, u32(steps - ${LEVEL_FADE_STEPS}) << ${INDEX_BITS}u));
      item.y += u32(steps) << ${INDEX_BITS}u;
    }
  }
  append(bucket, item);
}
`,
});
