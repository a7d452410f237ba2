import { vec3 } from 'gl-matrix';
import type { Box } from '../../assets/geometry/bounds.js';
import { Camera, cameraArea, drawnCameras } from '../../components/camera.js';
import { worldMatrixOf } from '../../components/pose.js';
import type { Entity } from '../../engine/ecs/handle.js';
import type { World } from '../../engine/ecs/world.js';
import { RADIANS_PER_DEGREE } from '../../engine/math/scalar.js';
import type { Region } from '../../engine/math/types.js';

/** The share of its error that a chunk out of view counts for. It still casts shadows, and the camera may turn. */
const UNSEEN_WEIGHT = 0.25;
/** The share for the place that the camera is heading to, which puts what is seen now first. */
const AHEAD_WEIGHT = 0.9;
/** The view is taken as this much wider than it is, so that a turn finds its chunks loaded. */
const VIEW_MARGIN = 1.2;
/** A step this many times as fast as the one before is a teleport, which says nothing of what comes next. */
const TELEPORT_RATIO = 4;
const MIN_DISTANCE_METRES = 0.01;
const PLANES = 4;

function distanceToBox(point: Float64Array, { min, max }: Box): number {
  const x = Math.max(min[0] - point[0], 0, point[0] - max[0]);
  const y = Math.max(min[1] - point[1], 0, point[1] - max[1]);
  const z = Math.max(min[2] - point[2], 0, point[2] - max[2]);
  return Math.max(MIN_DISTANCE_METRES, Math.sqrt(x * x + y * y + z * z));
}

/** Follows the cameras that are drawn, and says how large a chunk's error looks from the one that sees it best. */
export class Viewpoints {
  #cameras = new Map<Entity, Viewpoint>();

  get active(): boolean {
    return this.#cameras.size > 0;
  }

  get positions(): Float64Array[] {
    return Array.from(this.#cameras.values(), ({ position }) => position);
  }

  update(world: World, seconds: number, lookAheadSeconds: number): void {
    const before = this.#cameras;
    this.#cameras = new Map();
    for (const camera of drawnCameras(world)) {
      const viewpoint = before.get(camera) ?? new Viewpoint();
      viewpoint.update(world, camera, before.has(camera) && seconds > 0 ? seconds : Infinity, lookAheadSeconds);
      this.#cameras.set(camera, viewpoint);
    }
  }

  /** Regions by their distance from the nearest camera, seen from above. Without a camera they keep their order. */
  nearestFirst(regions: readonly Region[]): Region[] {
    const { positions } = this;
    const ranked = regions.map((region) => {
      const box: Box = { min: [region.minX, -Infinity, region.minZ], max: [region.maxX, Infinity, region.maxZ] };
      return { region, metres: Math.min(Number.MAX_VALUE, ...positions.map((eye) => distanceToBox(eye, box))) };
    });
    return ranked.sort((a, b) => a.metres - b.metres).map(({ region }) => region);
  }

  /** The pixels that an error of one metre within a box counts for. */
  weigh(box: Box): number {
    let most = 0;
    for (const viewpoint of this.#cameras.values()) most = Math.max(most, viewpoint.weigh(box));
    return most;
  }
}

class Viewpoint {
  readonly #matrix = new Float64Array(16);
  readonly position = new Float64Array(3);
  readonly #ahead = new Float64Array(3);
  /** The four sides of the view, each as an inward normal and an offset. */
  readonly #planes = new Float64Array(4 * PLANES);
  #lastSpeed = 0;
  #perspective = true;
  /** Pixels for each metre: at a distance of one metre in perspective, and anywhere otherwise. */
  #pixelsPerMetre = 1;

  update(world: World, camera: Entity, seconds: number, lookAheadSeconds: number): void {
    const cameras = world.columns(Camera);
    worldMatrixOf(world, camera, this.#matrix);
    this.#follow(seconds, lookAheadSeconds);

    const { width, height } = cameraArea(world, camera);
    this.#perspective = cameras.projection[camera] === 'perspective';
    const halfHeight = this.#perspective
      ? Math.tan((cameras.fieldOfView[camera] * RADIANS_PER_DEGREE) / 2)
      : cameras.viewHeight[camera] / 2;
    this.#pixelsPerMetre = height / (2 * halfHeight);
    this.#setSides(0, (VIEW_MARGIN * halfHeight * width) / height);
    this.#setSides(1, VIEW_MARGIN * halfHeight);
  }

  weigh(box: Box): number {
    const pixels = this.#pixelsPerMetre * (this.#sees(box) ? 1 : UNSEEN_WEIGHT);
    if (!this.#perspective) return pixels;
    return pixels * Math.max(1 / distanceToBox(this.position, box), AHEAD_WEIGHT / distanceToBox(this.#ahead, box));
  }

  #follow(seconds: number, lookAheadSeconds: number): void {
    const now = this.#matrix.subarray(12, 15);
    const step = vec3.subtract(this.#ahead, now, this.position);
    const speed = vec3.length(step) / seconds;
    const steady = speed <= TELEPORT_RATIO * this.#lastSpeed;
    vec3.scaleAndAdd(this.#ahead, now, step, steady ? lookAheadSeconds / seconds : 0);
    this.position.set(now);
    this.#lastSpeed = speed;
  }

  /** Sets the two planes that bound the view along the camera's own x (0) or y (1). */
  #setSides(axis: number, halfSize: number): void {
    const matrix = this.#matrix;
    const slope = this.#perspective ? halfSize : 0;
    for (let side = 0; side < 2; side++) {
      const plane = 4 * (2 * axis + side);
      let offset = this.#perspective ? 0 : halfSize;
      for (let part = 0; part < 3; part++) {
        const normal = (1 - 2 * side) * matrix[4 * axis + part] - slope * matrix[8 + part];
        this.#planes[plane + part] = normal;
        offset -= normal * this.position[part];
      }
      this.#planes[plane + 3] = offset;
    }
  }

  #sees({ min, max }: Box): boolean {
    const planes = this.#planes;
    for (let plane = 0; plane < planes.length; plane += 4) {
      let inside = planes[plane + 3];
      for (let part = 0; part < 3; part++) {
        inside += planes[plane + part] * (planes[plane + part] > 0 ? max[part] : min[part]);
      }
      if (inside < 0) return false;
    }
    return true;
  }
}
