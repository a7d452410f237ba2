import { slot } from '../../../engine/gpu/bindings.js';
import { ComputePass } from '../../../engine/gpu/passes.js';
import { MATH_WGSL, OBJECT_WGSL, VIEW_WGSL } from '../shaders/common.wgsl.js';
import { VIEW } from '../view.js';
import { INSTANCE_WGSL } from './mesh.wgsl.js';

export const CULL_WORKGROUP = 64;
export const JOB_WORDS = 4;
export const SHAPE_WORDS = 8;
/** A bucket is one level of one shape. Its first five words are the arguments of an indirect draw. */
export const BUCKET = { words: 7, listStart: 5, error: 6 } as const;

/** WebGPU's default limit on the workgroups along one axis of a dispatch. */
const LONGEST_ROW = 65535;

/** Lays workgroups out in rows. Those left over in the last row fall past the end of the last job. */
export function cullGrid(workgroups: number): [columns: number, rows: number] {
  const rows = Math.ceil(workgroups / LONGEST_ROW);
  return [Math.ceil(workgroups / rows), rows];
}

/** Tests each instance against the frustum and the Hi-Z pyramid, picks its LOD, and lists it for that level's draw. */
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
override INSTANCE_STRIDE: u32;
override LOD_PIXELS: f32;
// Pixels along a texel of the pyramid's first level, or 0 with no pyramid.
override HI_Z_STRIDE: f32;
const SMALLEST_RADIUS_PIXELS = 0.5;

struct Shape { centre: vec3f, radius: f32, firstBucket: f32, levelCount: f32, reach: f32 }
struct Job { firstWorkgroup: u32, firstInstance: u32, count: u32, object: u32 }
struct Work { @size(${4 * JOB_WORDS}) jobCount: u32, jobs: array<Job> }
struct Bucket { indexCount: u32, @size(16) instanceCount: atomic<u32>, listStart: u32, error: f32 }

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
  let instance = instanceAt(job.firstInstance + within);
  let shape = shapes[instance.shape];
  let object = objects[job.object];
  let axes = transpose(object.rows);
  let scale = largest(abs(instance.scale)) * largest(vec3f(length(axes[0]), length(axes[1]), length(axes[2])));
  let centre = relativeTo(object, instance.position + turnedBy(instance.rotation, shape.centre * instance.scale));
  let radius = shape.radius * scale + shape.reach;
  for (var plane = 0; plane < 6; plane++) {
    if (dot(view.planes[plane], vec4f(centre, 1.0)) < -radius) { return; }
  }
  let nearest = dot(centre, view.forward) - radius;
  let pixel = pixelMetres(max(nearest, 0.0));
  if (radius < SMALLEST_RADIUS_PIXELS * pixel) { return; }
  if (HI_Z_STRIDE > 0.0 && isOccluded(centre, radius, nearest)) { return; }

  var bucket = u32(shape.firstBucket);
  let coarsest = bucket + u32(shape.levelCount) - 1u;
  while (bucket < coarsest && buckets[bucket + 1u].error * scale <= LOD_PIXELS * pixel) { bucket++; }
  let place = buckets[bucket].listStart + atomicAdd(&buckets[bucket].instanceCount, 1u);
  list[place] = vec2u(job.object, job.firstInstance + within);
}
`,
});
