import type { Box } from '../../../assets/geometry/bounds.js';
import type { RenderFrame } from '../../../components/render-features.js';
import type { Entity } from '../../../engine/ecs/handle.js';
import type { World } from '../../../engine/ecs/world.js';
import type { CameraFrame } from '../camera-frame.js';
import { lent } from '../lent.js';
import { CasterChanges, type CasterListener } from './caster-changes.js';

/**
 * What the renderer knows of the scene, for a feature that keeps its own picture of it, as bounced light does.
 * @experimental
 */
export interface RenderScene {
  readonly world: World;
  /** The number of this frame. */
  readonly updates: number;
  /** It rises with any change to what is drawn, or to a placed probe. */
  readonly edits: number;
  /** It rises with any change to the sky, a light, or whether shadows are on. */
  readonly lightChanges: number;
  /** How many of those were gradual, as under a gliding sun or drifting clouds, and may be followed at leisure. */
  readonly lightDrifts: number;
  /** The rigid casters of shadows that have moved in the last 12 frames. While the scene settles, there are none. */
  readonly movers: readonly Entity[];
  isMoving(entity: Entity): boolean;
  /** The box round all that is shown. With nothing, `min` is above `max`. */
  bounds(): Box;
  /** Those that hold an entity's box, if it casts shadows: at `6 * entity`, the centre in the world, then half the size. */
  boxesOf(entity: Entity): Float64Array | undefined;
  /** Tells of each caster that comes, goes, changes, starts to move or comes to rest. Returns a function that stops it. */
  watch(listener: CasterListener): () => void;
  /** Whether a camera sees something that sends reflection rays. Unless it is settling, that is as of its last frame. */
  seesGloss(frame: RenderFrame): boolean;
  /** Call it in each frame in which supplied light has yet to come to rest, so that placed probes are captured after it has. */
  holdProbes(): void;
}

/** The frames that a pass is given are these. */
export const cameraFrameOf = (frame: RenderFrame): CameraFrame => frame.cameraFrame as CameraFrame;

export class SceneAccess implements RenderScene {
  readonly world: World;
  /** The update in which `holdProbes` was last called. */
  heldAt = -1;
  readonly #scene: CameraFrame['scene'];
  readonly #lighting: CameraFrame['lighting'];
  readonly #casters: CasterChanges;
  #shadows = true;
  #switches = 0;
  #lampChanges = 0;

  constructor({ scene, lighting }: CameraFrame) {
    this.world = scene.world;
    this.#scene = scene;
    this.#lighting = lighting;
    this.#casters = new CasterChanges(scene);
  }

  static of(frame: RenderFrame): SceneAccess {
    const camera = cameraFrameOf(frame);
    const access = camera.gpu.cached(SceneAccess, () => new SceneAccess(camera));
    if (access.#shadows !== camera.settings.shadows) access.#switches++;
    access.#shadows = camera.settings.shadows;
    access.#lampChanges = lent.lamps.module?.localLightsOf(camera).changes ?? 0;
    if (camera.isSettling) access.#casters.findRested(0);
    return access;
  }

  get updates(): number {
    return this.#scene.updates;
  }

  get edits(): number {
    return this.#casters.edits + this.#lighting.capture.finished;
  }

  get lightChanges(): number {
    return this.#lighting.changes + this.#lampChanges + this.#switches;
  }

  get lightDrifts(): number {
    return this.#lighting.drifts;
  }

  get movers(): readonly Entity[] {
    return this.#casters.movers;
  }

  isMoving(entity: Entity): boolean {
    return this.#casters.isMoving(entity);
  }

  bounds(): Box {
    return this.#scene.bounds();
  }

  boxesOf(entity: Entity): Float64Array | undefined {
    return this.#casters.boxesOf(entity, lent.CASTS.any);
  }

  watch(listener: CasterListener): () => void {
    const { listeners } = this.#casters;
    listeners.add(listener);
    return () => void listeners.delete(listener);
  }

  seesGloss(frame: RenderFrame): boolean {
    const { gpu, view, settings, isSettling, neededBefore } = cameraFrameOf(frame);
    if (!isSettling) return (neededBefore & lent.NEEDS.ssr) !== 0;
    const { needs } = this.#scene.cull(view, 'shown', lent.PRESETS[settings.quality].lodPixels);
    // The camera's own culling reuses these lists.
    gpu.submit();
    return (needs & lent.NEEDS.ssr) !== 0;
  }

  holdProbes(): void {
    this.heldAt = this.updates;
  }
}

/**
 * The scene that a frame draws. Ask in each frame: the object stays the same for as long as the device does.
 * @experimental
 */
export function sceneOf(frame: RenderFrame): RenderScene {
  return SceneAccess.of(frame);
}
