import { Camera, cameraArea, drawnCameras } from '../../../components/camera.js';
import { worldMatrixOf } from '../../../components/pose.js';
import type { World } from '../../../engine/ecs/world.js';
import { RADIANS_PER_DEGREE } from '../../../engine/math/scalar.js';

/** An agent is near while the picture, where it stands, spans no more than twice this from top to bottom. */
const NEAR_HALF_HEIGHT_METRES = 40;
/** The near part of the view shrinks until it holds no more agents than this. */
export const MOST_NEAR_AGENTS = 1000;
const SHRINKING = 0.9;
const GROWTH = 1.02;
const ROOMY_SHARE = 0.85;
/** For an agent's own size, and a camera that turns. */
const MARGIN_METRES = 4;

/** The layout of one view. Half of the picture's height, in metres, is `halfHeight + slope * depth`. */
const VIEW = {
  x: 0,
  y: 1,
  z: 2,
  aheadX: 3,
  aheadY: 4,
  aheadZ: 5,
  halfHeight: 6,
  slope: 7,
  diagonal: 8,
  size: 9,
} as const;

/** Tells which agents a camera sees from near enough to show how often they are steered. */
export class Views {
  readonly #world: World;
  #views = new Float64Array(0);
  #limit = NEAR_HALF_HEIGHT_METRES;
  /** No near agent is further than this from its camera. */
  #reach = Infinity;
  #found = 0;

  constructor(world: World) {
    this.#world = world;
  }

  get isEmpty(): boolean {
    return this.#views.length === 0;
  }

  update(): void {
    const world = this.#world;
    if (this.#found > MOST_NEAR_AGENTS) this.#limit *= SHRINKING;
    else if (this.#found < ROOMY_SHARE * MOST_NEAR_AGENTS) {
      this.#limit = Math.min(NEAR_HALF_HEIGHT_METRES, GROWTH * Math.max(this.#limit, 1));
    }
    this.#found = 0;
    const views = drawnCameras(world).flatMap((camera) => {
      const { projection, fieldOfView, viewHeight } = world.get(camera, Camera);
      const { width, height } = cameraArea(world, camera);
      const matrix = worldMatrixOf(world, camera);
      const scale = -1 / Math.hypot(matrix[8], matrix[9], matrix[10]);
      const shape =
        projection === 'perspective' ? [0, Math.tan((fieldOfView * RADIANS_PER_DEGREE) / 2)] : [viewHeight / 2, 0];
      if (shape[0] > NEAR_HALF_HEIGHT_METRES) return [];
      const ahead = Array.from(matrix.subarray(8, 11), (part) => part * scale);
      return [...matrix.subarray(12, 15), ...ahead, ...shape, Math.hypot(1, width / height)];
    });
    this.#views = Float64Array.from(views);
    this.#reach = 0;
    for (let view = 0; view < views.length; view += VIEW.size) {
      const reach = this.#limit * (1 / views[view + VIEW.slope] + views[view + VIEW.diagonal]) + 2 * MARGIN_METRES;
      this.#reach = Math.max(this.#reach, reach);
    }
  }

  /** For the point whose x, y and z are at a place among some numbers. */
  has(numbers: Float64Array, at: number): boolean {
    const views = this.#views;
    for (let view = 0; view < views.length; view += VIEW.size) {
      const x = numbers[at] - views[view + VIEW.x];
      if (Math.abs(x) > this.#reach) continue;
      const y = numbers[at + 1] - views[view + VIEW.y];
      const z = numbers[at + 2] - views[view + VIEW.z];
      const depth = x * views[view + VIEW.aheadX] + y * views[view + VIEW.aheadY] + z * views[view + VIEW.aheadZ];
      const growth = depth * views[view + VIEW.slope];
      const halfHeight = Math.min(this.#limit, views[view + VIEW.halfHeight] + Math.max(0, growth));
      const halfWidth = halfHeight * views[view + VIEW.diagonal] + MARGIN_METRES;
      // One test that mostly fails, in place of several that the processor cannot predict.
      const within = +(x * x + y * y + z * z - depth * depth < halfWidth * halfWidth);
      if ((within & +(depth > -MARGIN_METRES) & +(growth < this.#limit)) === 0) continue;
      this.#found++;
      return true;
    }
    return false;
  }
}
