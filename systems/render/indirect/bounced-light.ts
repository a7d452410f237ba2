import type { Box } from '../../../assets/geometry/bounds.js';
import type { Frustum, RenderFrame } from '../../../components/render-features.js';
import type { Entity } from '../../../engine/ecs/handle.js';
import type { RenderScene } from './api.js';
import { Body } from './body.js';
import { CascadeSet } from './cascade-set.js';
import type { IndirectPreset } from './layout.js';
import { Movers } from './movers.js';
import { Pose } from './pose.js';
import type { CasterChoice } from './voxelizer.js';

/** A step is a jump if it is this many times the one before, so fast flight keeps to the budget. */
const JUMP_RATIO = 8;

/** One camera's bounced light: the world's cascades round it, and those of the bodies that move near it. */
export class BouncedLight {
  readonly preset: IndirectPreset;
  readonly world: CascadeSet;
  readonly #scene: RenderScene;
  readonly #movers: Movers;
  readonly #stopWatching: () => void;
  /** By anchor. */
  readonly #bodies = new Map<Entity, Body>();
  /** Where the world's cascades are centred. */
  #centre: number[] = [];
  #lightChanges = -1;
  #lightDrifts = 0;
  /** How far the centre went in the last frame, in metres. */
  #step = 0;
  /** It differs whenever the bodies' voxels, or their places in the world's buffers, do. */
  #copied = '';

  constructor(frame: RenderFrame, scene: RenderScene, preset: IndirectPreset) {
    this.preset = preset;
    this.world = new CascadeSet(frame, preset, false);
    this.#scene = scene;
    this.#movers = new Movers(scene, (box) => this.#outdate(box, 0));
    this.#stopWatching = scene.watch((boxes, entity) => this.#outdate(boxes, 6 * entity));
  }

  update(frame: RenderFrame): void {
    const { world } = this;
    const scene = this.#scene;
    const bounds = scene.bounds();
    const centre = centreFor(frame.frustum, bounds);
    const step = Math.hypot(...this.#centre.map((part, axis) => part - centre[axis]));
    const hasJumped = step > JUMP_RATIO * this.#step;
    this.#step = step;
    this.#centre = centre;
    world.cover(centre, bounds);
    if (world.cascades.length === 0) return;
    this.#followLight();

    const hasLeftBody = this.#followBodies(frame);
    const bodies = [...this.#bodies.values()];
    const hasEnteredBody = this.#updateBodies(frame, bodies);
    const [finest] = world.cascades;
    // As a body stops or starts, the world's probes take over its inside, or give it up. From within, that must not show.
    const isNewPlace = !finest.corner || (hasJumped && finest.isLost(centre)) || hasLeftBody || hasEnteredBody;
    const pace = frame.isSettling ? 'settling' : isNewPlace ? 'catching up' : 'steady';
    const spaces = [{ pose: Pose.WORLD, centre, cascades: world.cascades, strength: 1 }, ...bodies];
    const casters = (): CasterChoice => ({ listed: this.#movers.leftOut, drawsListed: false });
    world.update(frame, { spaces, pace, update: scene.updates, casters });
    if (!(world.isIdle || world.isLeisurely)) scene.holdProbes();
  }

  free(): void {
    this.#stopWatching();
    this.#movers.free();
    this.world.free();
    for (const { set } of this.#bodies.values()) set.free();
  }

  /** A gradual change waits for the last to be traced, or the far probes would never have their turn. */
  #followLight(): void {
    const { lightChanges, lightDrifts } = this.#scene;
    const changes = lightChanges - this.#lightChanges;
    const isGradual = changes === lightDrifts - this.#lightDrifts;
    if (changes === 0 || (isGradual && !this.world.isIdle)) return;
    this.world.relight(isGradual);
    this.#lightChanges = lightChanges;
    this.#lightDrifts = lightDrifts;
  }

  #outdate(boxes: Float64Array, at: number): void {
    for (const cascade of this.world.cascades) cascade.isStale ||= cascade.shows(boxes, at);
  }

  /** Returns whether one that held the camera has gone. */
  #followBodies(frame: RenderFrame): boolean {
    const { preset } = this;
    const bodies = this.#bodies;
    this.#movers.update(this.#centre, preset.bodies);
    const groups = frame.isSettling ? [] : this.#movers.bodies;
    for (const group of groups) {
      if (!bodies.has(group.anchor)) bodies.set(group.anchor, new Body(frame, preset, group));
    }
    let hasLeft = false;
    for (const [anchor, body] of bodies) {
      const group = groups.find((other) => other.anchor === anchor);
      body.follow(this.#scene, group, this.#centre);
      const mayFade = body.strength > 0 && !(body.holdsCamera || frame.isSettling) && bodies.size <= preset.bodies;
      if (group || mayFade) continue;
      hasLeft ||= body.holdsCamera;
      body.set.free();
      bodies.delete(anchor);
    }
    return hasLeft;
  }

  /** One has a turn in each frame. Returns whether that is its first, and it holds the camera. */
  #updateBodies(frame: RenderFrame, bodies: readonly Body[]): boolean {
    const { updates } = this.#scene;
    const wait = ({ updatedAt, holdsCamera }: Body): number =>
      Math.min(updates - updatedAt, 1e3) * (holdsCamera ? 2 : 1);
    const [next] = bodies.filter(({ isMoving }) => isMoving).sort((a, b) => wait(b) - wait(a));
    const hasEntered = next?.holdsCamera && next.set.redraws === 0;
    next?.update(frame, updates);

    const { probes, cascades } = this.world;
    probes.reserveCopies(bodies.reduce((sum, body) => sum + body.cascades.length, 0));
    const copied = [
      cascades.length,
      ...this.#bodies.keys(),
      ...bodies.map(({ set }) => [set.cascades.length, set.redraws]),
    ].join();
    let level = cascades.length;
    for (const body of bodies) {
      if (copied !== this.#copied) probes.copy('voxels', body.set.probes, level);
      if (copied !== this.#copied || body === next) probes.copy('grid', body.set.probes, level);
      level += body.cascades.length;
    }
    this.#copied = copied;
    return !!hasEntered;
  }
}

/** An orthographic camera may stand anywhere on its line of sight, so the middle of what it sees stands for it. */
function centreFor({ origin, forward, perspective }: Frustum, { min, max }: Box): number[] {
  const toMiddle = [0, 1, 2].map((axis) => (min[axis] + max[axis]) / 2 - origin[axis]);
  const looksDown = Math.abs(forward[1]) > 0.2;
  const ahead = looksDown
    ? toMiddle[1] / forward[1]
    : toMiddle.reduce((sum, part, axis) => sum + part * forward[axis], 0);
  const distance = !perspective && ahead > 0 ? ahead : 0;
  return [0, 1, 2].map((axis) => origin[axis] + forward[axis] * distance);
}
