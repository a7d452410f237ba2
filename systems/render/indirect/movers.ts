// A mesh that moves is left out of the world's voxels, so that it costs them nothing and leaves no trail. Two kinds
// would then let light in where they should not. A body, such as a vehicle, has an inside, and is given cascades that
// move with it. A slow panel, such as a gate, stays in the world's voxels, which are drawn again as it goes.
import type { Box } from '../../../assets/geometry/bounds.js';
import type { Entity } from '../../../engine/ecs/handle.js';
import type { Vec3 } from '../../../engine/math/types.js';
import { type CasterListener, Mesh, Parent, type RenderScene, SceneGraph, WorldMatrices } from './api.js';
import { shapeOf } from './mesh-shape.js';
import { Pose } from './pose.js';

/** Nothing further from the camera than this, in metres, is a body or a panel. */
const NEAR_METRES = { body: 64, panel: 32 } as const;
/** The least length of a mover that has no moving parent. */
const LEAST_METRES = 1.5;
/** The least length and the least thickness of a body, and the meshes that can enclose something if none does alone. */
const LEAST_BODY = { length: 2, thickness: 1.2, meshes: 4 } as const;
/** A panel is at least this wide, and this many times as wide as it is thick. */
const LEAST_PANEL = { width: 0.6, ratio: 3 } as const;
/** A panel that is faster, in metres a frame, would be darkened by where it was. */
const PANEL_SPEED = 1 / 60;
/** A panel, or a part of a body, is drawn again when it has moved this far, in metres. */
const MOST_DRIFT = 0.06;
const FRAMES_PER_SURVEY = 6;
/** A survey looks at this many groups, those that seem largest, and at this many entities of each. */
const MOST_SURVEYED = { groups: 16, entities: 4096 } as const;

/** Meshes that move with one entity. */
export interface Group {
  readonly anchor: Entity;
  readonly members: readonly Entity[];
  /** In the anchor's pose: each member's box, as its two corners, and the box round them all. */
  readonly layout: readonly number[];
  readonly bounds: Box;
}

/** A panel's box in the world, as it was at the last survey, and when it was last drawn. */
interface Panel {
  readonly seen: Float64Array;
  readonly drawn: Float64Array;
  readonly isSlow: boolean;
}

export const hasDrifted = (a: ArrayLike<number>, b: ArrayLike<number>, most = MOST_DRIFT): boolean =>
  a.length !== b.length || Array.from(a).some((part, at) => Math.abs(part - b[at]) > most);

/** Sorts what moves near a camera into bodies, slow panels, and the rest. */
export class Movers {
  /** The largest as the camera sees them come first. */
  bodies: readonly Group[] = [];
  readonly #scene: RenderScene;
  readonly #stopWatching: () => void;
  readonly #outdate: (box: Float64Array) => void;
  /** For the topmost entity of each group that moves: the largest of its meshes. */
  readonly #largest = new Map<Entity, Entity>();
  #panels = new Map<Entity, Panel>();
  #centre: readonly number[] = [0, 0, 0];
  #surveyedAt = -Infinity;
  #isDue = false;
  /** The entities whose matrix changed in one update. */
  #moved = { update: -1, entities: new Set<Entity>() };

  /** `outdate` is given each box in which the world's voxels must be drawn again: its centre, then half its size. */
  constructor(scene: RenderScene, outdate: (box: Float64Array) => void) {
    this.#scene = scene;
    this.#outdate = outdate;
    this.#stopWatching = scene.watch(this.#noteChange);
    for (const entity of scene.movers) {
      const boxes = scene.boxesOf(entity);
      if (boxes) this.#noteChange(boxes, entity);
    }
  }

  /** Those that the world's voxels leave out. */
  get leftOut(): readonly Entity[] {
    const { movers } = this.#scene;
    return this.#panels.size === 0 ? movers : movers.filter((entity) => !this.#panels.get(entity)?.isSlow);
  }

  update(centre: readonly number[], mostBodies: number): void {
    const scene = this.#scene;
    const frames = scene.updates - this.#surveyedAt;
    this.#centre = centre;
    if (!this.#isDue && frames < FRAMES_PER_SURVEY) return;
    this.#surveyedAt = scene.updates;
    this.#isDue = false;
    const groups = this.#nearAnchors().map((anchor) => this.#groupOf(anchor));
    this.bodies = groups.filter((group) => this.#hasInside(group)).slice(0, mostBodies);
    const loose = groups.filter((group) => !this.bodies.includes(group)).flatMap(({ members }) => members);
    this.#followPanels(loose.filter(this.#isPanel), frames);
  }

  free(): void {
    this.#stopWatching();
  }

  readonly #noteChange: CasterListener = (boxes, entity) => {
    const scene = this.#scene;
    if (!scene.isMoving(entity)) {
      this.#isDue ||=
        this.#panels.has(entity) || this.bodies.some(({ anchor }) => this.#largest.get(anchor) === entity);
      return;
    }
    const anchor = this.#anchorOf(entity);
    const length = lengthOf(boxes, entity);
    if (anchor === entity && length < LEAST_METRES) return;
    const other = this.#largest.get(anchor);
    const otherBoxes = other === undefined || !scene.isMoving(other) ? undefined : scene.boxesOf(other);
    if (!otherBoxes || length > lengthOf(otherBoxes, other as Entity)) this.#largest.set(anchor, entity);
    this.#isDue ||= this.#distanceTo(boxes, entity) < NEAR_METRES.body;
  };

  /** The topmost of its ancestors that moved in this frame. */
  #anchorOf(entity: Entity): Entity {
    const { world, updates } = this.#scene;
    const parents = world.columns(Parent).entity;
    let anchor = entity;
    for (let parent = parents[anchor]; parent?.alive; parent = parents[anchor]) {
      if (this.#moved.update !== updates) {
        const { changed, changedCount } = world.resource(WorldMatrices);
        this.#moved = { update: updates, entities: new Set(changed.subarray(0, changedCount)) };
      }
      if (!this.#moved.entities.has(parent.entity) || parent.entity === entity) break;
      anchor = parent.entity;
    }
    return anchor;
  }

  #distanceTo(boxes: Float64Array, entity: Entity): number {
    const at = 6 * entity;
    const gap = (axis: number): number => Math.abs(boxes[at + axis] - this.#centre[axis]) - boxes[at + 3 + axis];
    return Math.max(gap(0), gap(1), gap(2), 0);
  }

  #nearAnchors(): Entity[] {
    const scene = this.#scene;
    const near: { anchor: Entity; size: number }[] = [];
    for (const [anchor, entity] of this.#largest) {
      const boxes = scene.isMoving(entity) ? scene.boxesOf(entity) : undefined;
      if (!boxes) this.#largest.delete(anchor);
      const distance = boxes ? this.#distanceTo(boxes, entity) : Infinity;
      if (!boxes || distance > NEAR_METRES.body) continue;
      // One that is a body already counts for more, so that two of one size do not keep swapping.
      const favour = this.bodies.some((body) => body.anchor === anchor) ? 1.5 : 1;
      near.push({ anchor, size: (favour * lengthOf(boxes, entity)) / (1 + distance) });
    }
    near.sort((a, b) => b.size - a.size);
    return near.slice(0, MOST_SURVEYED.groups).map(({ anchor }) => anchor);
  }

  #groupOf(anchor: Entity): Group {
    const scene = this.#scene;
    const graph = scene.world.resource(SceneGraph);
    const family = [anchor];
    for (let at = 0; at < family.length && family.length < MOST_SURVEYED.entities; at++) {
      for (const child of graph.childrenOf(family[at])) family.push(child);
    }
    const members = family.filter((entity) => scene.isMoving(entity) && scene.boxesOf(entity));
    const pose = Pose.of(scene.world.resource(WorldMatrices).matrices, 16 * anchor);
    const layout = members.flatMap((entity) => this.#cornersIn(pose, entity));
    const [x, y, z] = [0, 1, 2].map((axis) => layout.filter((_, at) => at % 3 === axis));
    const along = (pick: (...parts: number[]) => number): Vec3 => [pick(...x), pick(...y), pick(...z)];
    return { anchor, members, layout, bounds: { min: along(Math.min), max: along(Math.max) } };
  }

  /** The least and the greatest corner of a member's box. */
  #cornersIn(pose: Pose, entity: Entity): number[] {
    const { centre, spans } = this.#boxOf(entity);
    const middle = pose.toLocal(centre);
    const turned = spans.map((span) => pose.directionToLocal(span));
    const reach = (axis: number): number => turned.reduce((sum, span) => sum + Math.abs(span[axis]), 0);
    return [-1, 1].flatMap((side) => middle.map((part, axis) => part + side * reach(axis)));
  }

  /** In the world: its centre, and the way from there to the middles of three sides. */
  #boxOf(entity: Entity): { centre: number[]; spans: number[][] } {
    const { world } = this.#scene;
    const geometry = world.has(entity, Mesh) ? world.columns(Mesh).geometry[entity] : null;
    if (!geometry) {
      const [x, y, z, ...halves] = (this.#scene.boxesOf(entity) as Float64Array).subarray(6 * entity, 6 * entity + 6);
      return { centre: [x, y, z], spans: Pose.WORLD.axes.map((way, axis) => way.map((part) => part * halves[axis])) };
    }
    const { min, max } = shapeOf(geometry);
    const matrix = world.resource(WorldMatrices).matrices.subarray(16 * entity, 16 * entity + 16);
    const column = (axis: number, scale: number): number[] => [0, 1, 2].map((row) => matrix[4 * axis + row] * scale);
    const parts = [...min.map((least, axis) => column(axis, (least + max[axis]) / 2)), column(3, 1)];
    return {
      centre: [0, 1, 2].map((row) => parts.reduce((sum, part) => sum + part[row], 0)),
      spans: min.map((least, axis) => column(axis, (max[axis] - least) / 2)),
    };
  }

  #hasInside({ members, bounds: { min, max } }: Group): boolean {
    const sides = max.map((part, axis) => part - min[axis]);
    if (!(Math.max(...sides) >= LEAST_BODY.length && Math.min(...sides) >= LEAST_BODY.thickness)) return false;
    const { world } = this.#scene;
    const { geometry, material } = world.columns(Mesh);
    const isHollow = (entity: Entity): boolean => {
      const mesh = world.has(entity, Mesh) ? geometry[entity] : null;
      return !!mesh && (!!material[entity].doubleSided || shapeOf(mesh).isHollow);
    };
    return members.length >= LEAST_BODY.meshes || members.some(isHollow);
  }

  readonly #isPanel = (entity: Entity): boolean => {
    if (this.#distanceTo(this.#scene.boxesOf(entity) as Float64Array, entity) > NEAR_METRES.panel) return false;
    const sides = this.#boxOf(entity).spans.map((span) => 2 * Math.hypot(...span));
    const [thickness, width, length] = sides.sort((a, b) => a - b);
    return length >= LEAST_METRES && width >= Math.max(LEAST_PANEL.width, LEAST_PANEL.ratio * thickness);
  };

  /** One that has only just started is taken to be slow. */
  #followPanels(entities: readonly Entity[], frames: number): void {
    const before = this.#panels;
    this.#panels = new Map();
    for (const entity of entities) {
      const seen = (this.#scene.boxesOf(entity) as Float64Array).slice(6 * entity, 6 * entity + 6);
      const was = before.get(entity);
      const isSlow = !(was && hasDrifted(was.seen, seen, PANEL_SPEED * frames));
      const isOutdated = !was || was.isSlow !== isSlow || (isSlow && hasDrifted(was.drawn, seen));
      if (isOutdated) for (const box of [seen, was?.drawn ?? seen]) this.#outdate(box);
      this.#panels.set(entity, { seen, isSlow, drawn: isOutdated ? seen : was.drawn });
    }
    for (const [entity, { drawn, isSlow }] of before) if (isSlow && !this.#panels.has(entity)) this.#outdate(drawn);
  }
}

function lengthOf(boxes: Float64Array, entity: Entity): number {
  return 2 * Math.max(boxes[6 * entity + 3], boxes[6 * entity + 4], boxes[6 * entity + 5]);
}
