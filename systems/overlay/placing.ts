// Finds which labels the camera sees, and where.
import { mainCamera } from '../../components/camera.js';
import { Ground } from '../../components/ground.js';
import { Label } from '../../components/label.js';
import { type ScreenPoint, worldToScreen } from '../../components/projection.js';
import { WorldMatrices } from '../../components/transform.js';
import type { Entity } from '../../engine/ecs/handle.js';
import type { World } from '../../engine/ecs/world.js';
import type { Vec3 } from '../../engine/math/types.js';

/** One whose point is within this share of the picture beyond its edge may still show in part. */
const MARGIN = 0.1;
/** Each label's line of sight is tried once in this many frames. */
const FRAMES_BETWEEN_RAYS = 6;
/** Ground this near to a label is what it stands on. */
const SLACK_METRES = 0.5;

export interface PlacedLabel {
  readonly entity: Entity;
  readonly at: ScreenPoint;
  readonly metres: number;
}

export class LabelPlacer {
  readonly #world: World;
  #hidden = new Map<Entity, boolean>();

  constructor(world: World) {
    this.#world = world;
  }

  /** Nearest first. */
  place(most: number, frame: number): PlacedLabel[] {
    const world = this.#world;
    const camera = mainCamera(world);
    if (camera === undefined) return [];
    const { matrices } = world.resource(WorldMatrices);
    const { offset, range, onTop } = world.columns(Label);
    const eye: Vec3 = [matrices[16 * camera + 12], matrices[16 * camera + 13], matrices[16 * camera + 14]];
    const near: { entity: Entity; direction: Vec3; metres: number }[] = [];
    for (const entity of world.query(Label)) {
      const x = matrices[16 * entity + 12] + offset[3 * entity] - eye[0];
      const y = matrices[16 * entity + 13] + offset[3 * entity + 1] - eye[1];
      const z = matrices[16 * entity + 14] + offset[3 * entity + 2] - eye[2];
      const metres = Math.sqrt(x * x + y * y + z * z);
      if (metres <= range[entity]) near.push({ entity, direction: [x, y, z], metres });
    }
    const [before, placed] = [this.#hidden, [] as PlacedLabel[]];
    this.#hidden = new Map();
    for (const { entity, direction, metres } of near.sort((a, b) => a.metres - b.metres)) {
      const at = worldToScreen(world, camera, [eye[0] + direction[0], eye[1] + direction[1], eye[2] + direction[2]]);
      if (!at || Math.max(Math.abs(at.x - 0.5), Math.abs(at.y - 0.5)) > 0.5 + MARGIN) continue;
      const known = (frame + entity) % FRAMES_BETWEEN_RAYS === 0 ? undefined : before.get(entity);
      const isHidden = !onTop[entity] && (known ?? this.#isBehindGround(eye, direction, metres));
      this.#hidden.set(entity, isHidden);
      if (!isHidden && placed.push({ entity, at, metres }) === most) break;
    }
    return placed;
  }

  #isBehindGround(origin: Vec3, direction: Vec3, metres: number): boolean {
    const maxDistance = metres - SLACK_METRES;
    const hit = maxDistance > 0 ? this.#world.resource(Ground).raycast({ origin, direction, maxDistance }) : null;
    return hit?.surface === 'terrain' || hit?.surface === 'cliff';
  }
}
