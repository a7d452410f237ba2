import type { Box } from '../../../assets/geometry/bounds.js';
import type { RenderFrame } from '../../../components/render-features.js';
import { clamp, type RenderScene, WorldMatrices } from './api.js';
import type { Cascade } from './cascade.js';
import { CascadeSet } from './cascade-set.js';
import type { PlacedSpace } from './grid-header.js';
import type { IndirectPreset } from './layout.js';
import { type Group, hasDrifted } from './movers.js';
import { Pose } from './pose.js';

/** The sun and the lamps move as a body sees them, so its probes are traced again when they are done, or after this many frames. */
const FRAMES_PER_RELIGHT = 28;
/** One that has come to rest fades out over this many frames, while the world's probes take it in. */
const FADE_FRAMES = 40;

/** A moving thing with an inside, and the cascades that move with it. */
export class Body implements PlacedSpace {
  readonly set: CascadeSet;
  pose = Pose.WORLD;
  /** The point of its box that is nearest the camera. */
  centre: readonly number[] = [0, 0, 0];
  holdsCamera = false;
  /** The frame of its last turn. */
  updatedAt = -Infinity;
  #group: Group;
  #drawnLayout: readonly number[];
  #framesLeft = FADE_FRAMES;
  #relitAt = -Infinity;

  constructor(frame: RenderFrame, preset: IndirectPreset, group: Group) {
    this.set = new CascadeSet(frame, preset, true);
    this.#group = group;
    this.#drawnLayout = group.layout;
  }

  get bounds(): Box {
    return this.#group.bounds;
  }

  get cascades(): readonly Cascade[] {
    return this.set.cascades;
  }

  get strength(): number {
    return 1 - (1 - this.#framesLeft / FADE_FRAMES) ** 3;
  }

  get isMoving(): boolean {
    return this.#framesLeft === FADE_FRAMES;
  }

  /** With no group, it has stopped, and fades out where it is. */
  follow(scene: RenderScene, group: Group | undefined, camera: readonly number[]): void {
    this.#framesLeft = group ? FADE_FRAMES : this.#framesLeft - 1;
    if (group) this.pose = Pose.of(scene.world.resource(WorldMatrices).matrices, 16 * group.anchor);
    if (group && group !== this.#group && hasDrifted(group.layout, this.#drawnLayout)) {
      this.#drawnLayout = group.layout;
      for (const cascade of this.cascades) cascade.isStale = true;
    }
    this.#group = group ?? this.#group;
    const { min, max } = this.bounds;
    const eye = this.pose.toLocal(camera);
    this.centre = eye.map((part, axis) => clamp(part, min[axis], max[axis]));
    this.holdsCamera = eye.every((part, axis) => part === this.centre[axis]);
    this.set.cover(this.centre, this.bounds);
  }

  update(frame: RenderFrame, update: number): void {
    if (this.set.isIdle || update - this.#relitAt >= FRAMES_PER_RELIGHT) {
      this.#relitAt = update;
      this.set.relight();
    }
    this.updatedAt = update;
    const isNewPlace = this.holdsCamera && this.cascades[0].isLost(this.centre);
    const casters = { listed: this.#group.members, drawsListed: true };
    this.set.update(frame, {
      spaces: [this],
      pace: isNewPlace ? 'catching up' : 'steady',
      update,
      casters: () => casters,
    });
  }
}
