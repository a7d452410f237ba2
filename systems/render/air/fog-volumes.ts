import type { Frame } from '../frame.js';
import { lent } from '../lent.js';

const { FogVolume, WorldMatrices } = lent;

/** Defines `volumesAlong`. Needs `fogVolumes` and `Ray`. */
export const FOG_VOLUMES_WGSL = /* wgsl */ `
const DENSITY_SAMPLES = 2.0;

// Where a ray enters and leaves the box or the ball that reaches from -1 to 1. If it misses, they are not in order.
fn chordThrough(isBall: bool, origin: vec3f, heading: vec3f) -> vec2f {
  if (isBall) {
    let closest = -dot(origin, heading) / dot(heading, heading);
    let miss = origin + heading * closest;
    let half = sqrt(max(1.0 - dot(miss, miss), 0.0) / dot(heading, heading));
    return vec2f(closest - half, closest + half);
  }
  let slowness = 1.0 / select(heading, vec3f(1e-12), abs(heading) < vec3f(1e-12));
  return vec2f(largest(-origin * slowness - abs(slowness)), smallest(-origin * slowness + abs(slowness)));
}

fn densityShare(volume: u32, local: vec3f) -> f32 {
  let box = fogVolumes.boxes[volume];
  let form = fogVolumes.forms[volume];
  // For an ellipsoid, the gradient turns a share of the radius into metres.
  let radius = max(length(local), 1e-6);
  let inEllipsoid = (1.0 - radius) * radius / max(length(local / box.xyz), 1e-12);
  let inside = select(smallest((1.0 - abs(local)) * box.xyz), inEllipsoid, form.x == 1.0);
  return select(1.0, smoothstep(0.0, 1.0, inside / box.w), box.w > 0.0) * exp(-form.y * max(local.y + 1.0, 0.0));
}

// Albedo times optical depth, and optical depth. Only the stretch within a volume is sampled, so no slice is too thick for it.
fn volumesAlong(ray: Ray, start: f32, end: f32) -> vec4f {
  var sum = vec4f(0.0);
  if (fogVolumes.count == 0u) { return sum; }
  for (var volume = 0u; volume < fogVolumes.count; volume++) {
    let origin = (fogVolumes.frames[volume] * vec4f(ray.origin, 1.0)).xyz;
    let heading = (fogVolumes.frames[volume] * vec4f(ray.direction, 0.0)).xyz;
    let chord = clamp(chordThrough(fogVolumes.forms[volume].x == 1.0, origin, heading), vec2f(start), vec2f(end));
    if (chord.x >= chord.y) { continue; }
    var share = 0.0;
    for (var index = 0.0; index < DENSITY_SAMPLES; index += 1.0) {
      share += densityShare(volume, origin + heading * mix(chord.x, chord.y, (index + ray.offset) / DENSITY_SAMPLES));
    }
    let medium = fogVolumes.media[volume];
    sum += vec4f(medium.rgb, 1.0) * (medium.a * (chord.y - chord.x) * share / DENSITY_SAMPLES);
  }
  return sum;
}
`;

/** A volume that a view can see. */
export interface SeenVolume {
  /** Its elements of `FOG_VOLUMES`. */
  readonly record: Readonly<Record<'frames' | 'boxes' | 'media' | 'forms', number[]>>;
  /** Distances along the line of sight. */
  readonly nearest: number;
  readonly farthest: number;
}

const AXES = [0, 1, 2];
const dot = (a: ArrayLike<number>, b: ArrayLike<number>): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
/** A centre, and half a size along the world's axes. */
const bounds = new Float64Array(6);

/** The nearest `most` of the fog volumes in a frame's view. */
export function volumesInView({ scene: { world }, view, origin }: Frame, most: number): SeenVolume[] {
  const { matrices } = world.resource(WorldMatrices);
  const sizes = world.columns(FogVolume).size;
  const { forward } = view.frustum;
  const seen: SeenVolume[] = [];
  for (const entity of world.query(FogVolume)) {
    const matrix = matrices.subarray(16 * entity, 16 * entity + 16);
    const along = (axis: number, worldAxis: number): number =>
      (matrix[4 * axis + worldAxis] * sizes[3 * entity + axis]) / 2;
    for (const axis of AXES) {
      bounds[axis] = matrix[12 + axis];
      bounds[3 + axis] = Math.abs(along(0, axis)) + Math.abs(along(1, axis)) + Math.abs(along(2, axis));
    }
    if (!view.sees(bounds, 0)) continue;
    const { shape, density, color, blend, falloff } = world.get(entity, FogVolume);
    const halfAxes = AXES.map((axis) => AXES.map((worldAxis) => along(axis, worldAxis)));
    const halves = halfAxes.map((half) => Math.hypot(...half));
    if (!(density > 0 && Math.min(...halves) > 0)) continue;
    const centre = AXES.map((axis) => bounds[axis] - origin[axis]);
    const rows = halfAxes.map((half, axis) => [...half, -dot(half, centre)].map((part) => part / halves[axis] ** 2));
    const record = {
      frames: [0, 1, 2, 3].flatMap((column) => [...rows.map((row) => row[column]), Number(column === 3)]),
      boxes: [...halves, Math.min(blend, ...halves)],
      media: [...color, density],
      forms: [Number(shape === 'ellipsoid'), falloff && halves[1] / falloff],
    };
    const extent = halfAxes.reduce((sum, half) => sum + Math.abs(dot(half, forward)), 0);
    seen.push({ record, nearest: dot(centre, forward) - extent, farthest: dot(centre, forward) + extent });
  }
  return seen.sort((a, b) => a.nearest - b.nearest).slice(0, most);
}
