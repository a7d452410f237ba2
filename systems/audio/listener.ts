// How the world sounds from where the listener is.
import { mat4, vec3 } from 'gl-matrix';
import { AudioListener, ReverbZone } from '../../components/audio.js';
import { mainCamera } from '../../components/camera.js';
import { Ground } from '../../components/ground.js';
import { worldMatrixOf } from '../../components/pose.js';
import type { Entity } from '../../engine/ecs/handle.js';
import type { World } from '../../engine/ecs/world.js';
import { smoothstep } from '../../engine/math/scalar.js';
import type { Vec3 } from '../../engine/math/types.js';

/** Sound bends over what is lower than this, so a source or a listener that lies on the ground is still heard. */
const LIFT_METRES = 1;
/** It fades out over this last share of its range. */
const FADE_SHARE = 0.25;
/** Zones whose seconds round to the same step share a reverb. */
const STEPS_IN_SECOND = 10;

const matrix = new Float64Array(16);
const axisOf = (index: number): Float64Array => matrix.subarray(4 * index, 4 * index + 3);

export function gainAt(metres: number, distance: number, range: number): number {
  return Math.min(distance / metres, 1) * (1 - smoothstep((1 - FADE_SHARE) * range, range, metres));
}

export class Listener {
  readonly position: Vec3;
  readonly #world: World;
  readonly #axes: Vec3[];

  constructor(world: World) {
    const entity = world.query(AudioListener)[0] ?? mainCamera(world);
    if (entity === undefined) mat4.identity(matrix);
    else worldMatrixOf(world, entity, matrix);
    this.#world = world;
    this.#axes = [0, 1, 2].map((index) => vec3.normalize([0, 0, 0], axisOf(index)) as Vec3);
    this.position = [matrix[12], matrix[13], matrix[14]];
  }

  /** Along its own axes, and no longer than 1. */
  directionOf(point: Vec3): Vec3 {
    const offset = vec3.subtract([0, 0, 0], point, this.position);
    const [x, y, z] = this.#axes.map((axis) => vec3.dot(axis, offset) / Math.max(vec3.length(offset), 1));
    return [x, y, z];
  }

  /** Whether terrain or a cliff stands between it and a point. */
  isHiddenFrom(point: Vec3): boolean {
    const [x, y, z] = this.position;
    const direction = vec3.subtract([0, 0, 0], point, this.position) as Vec3;
    const maxDistance = vec3.length(direction) - LIFT_METRES;
    if (maxDistance <= 0) return false;
    const hit = this.#world.resource(Ground).raycast({ origin: [x, y + LIFT_METRES, z], direction, maxDistance });
    return hit?.surface === 'terrain' || hit?.surface === 'cliff';
  }

  /** The mix of each length of echo. Where zones overlap, they share it. */
  reverbs(): Map<number, number> {
    const weighed = Array.from(this.#world.query(ReverbZone), (zone) => [zone, this.#weightOf(zone)]);
    const total = weighed.reduce((sum, [, weight]) => sum + weight, 0);
    const mixes = new Map<number, number>();
    const { seconds, mix } = this.#world.columns(ReverbZone);
    for (const [zone, weight] of weighed.filter(([, share]) => share > 0)) {
      const length = Math.round(STEPS_IN_SECOND * seconds[zone]) / STEPS_IN_SECOND;
      mixes.set(length, (mixes.get(length) ?? 0) + (mix[zone] * weight) / Math.max(total, 1));
    }
    return mixes;
  }

  #weightOf(zone: Entity): number {
    const { size, blend } = this.#world.get(zone, ReverbZone);
    worldMatrixOf(this.#world, zone, matrix);
    const offset = vec3.subtract([0, 0, 0], this.position, axisOf(3));
    const outside = size.map((side, index) => {
      const scale = vec3.length(axisOf(index));
      return Math.max(Math.abs(vec3.dot(axisOf(index), offset)) / scale - (scale * side) / 2, 0);
    });
    const metres = Math.hypot(...outside);
    return metres === 0 ? 1 : Math.max(1 - metres / blend, 0) || 0;
  }
}
