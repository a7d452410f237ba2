import { Mesh } from '../../components/mesh.js';
import { Deformable } from '../../components/model.js';
import { Parent, SceneGraph } from '../../components/transform.js';
import { type ChangeTracker, trackChanges } from '../../engine/ecs/changes.js';
import type { Entity, EntityHandle } from '../../engine/ecs/handle.js';
import type { World } from '../../engine/ecs/world.js';

/** One copy of a model, and those of its parts that are deformed. */
interface Figure {
  readonly nodes: readonly (EntityHandle | null)[];
  readonly parts: Entity[];
  /** The frame in which its parts were last listed. */
  frame: number;
}

/**
 * Finds the deformable parts whose pose or mesh may have changed, from what changed alone. A pose is in its root's space,
 * so a model that only travels is not among them.
 */
export class StaleParts {
  readonly #world: World;
  readonly #trackers: readonly ChangeTracker[];
  readonly #figures = new Map<EntityHandle, Figure>();
  /** By node. */
  readonly #figureOf: (Figure | undefined)[] = [];
  /** The frame in which each part was last listed. */
  readonly #listedIn: number[] = [];
  readonly #stale: Entity[] = [];
  readonly #polled: Entity[] = [];
  #frame = 0;

  constructor(world: World) {
    this.#world = world;
    this.#trackers = [trackChanges(world, Deformable), trackChanges(world, Mesh, { fields: ['geometry'] })];
  }

  /** Each once. The list holds until the next call. */
  take(): readonly Entity[] {
    this.#frame++;
    this.#stale.length = 0;
    for (const part of this.#polled) this.#list(part);
    this.#polled.length = 0;
    for (const tracker of this.#trackers) {
      const { added, changed, removed } = tracker.read();
      for (const parts of [added, changed, removed]) for (const part of parts) this.#list(part);
    }
    if (this.#figures.size === 0) return this.#stale;
    const { posed, posedCount } = this.#world.resource(SceneGraph);
    for (let i = 0; i < posedCount; i++) {
      const figure = posed[i] < this.#figureOf.length ? this.#figureOf[posed[i]] : undefined;
      if (!figure || figure.frame === this.#frame) continue;
      figure.frame = this.#frame;
      for (const part of figure.parts) this.#list(part);
    }
    return this.#stale;
  }

  /** Has a part listed in the next frame too, when what it depends on gives no notice of a change. */
  poll(part: Entity): void {
    this.#polled.push(part);
  }

  /** Whether every node hangs from the root through other nodes. One that has been given another parent does not. */
  isWhole(root: EntityHandle): boolean {
    const figure = this.#figures.get(root) as Figure;
    const parents = this.#world.columns(Parent).entity;
    for (const node of figure.nodes) {
      if (!node?.alive || node === root) continue;
      const parent = parents[node.entity];
      if (parent !== root && !(parent?.alive && this.#figureOf[parent.entity] === figure)) return false;
    }
    return true;
  }

  follow(part: Entity, root: EntityHandle, nodes: Figure['nodes']): void {
    const figure = this.#figures.get(root) ?? { nodes, parts: [], frame: 0 };
    this.#figures.set(root, figure);
    if (figure.parts.push(part) > 1) return;
    for (const node of nodes) {
      if (!node?.alive) continue;
      while (this.#figureOf.length <= node.entity) this.#figureOf.push(undefined);
      this.#figureOf[node.entity] = figure;
    }
  }

  forget(part: Entity, root: EntityHandle): void {
    const figure = this.#figures.get(root) as Figure;
    figure.parts.splice(figure.parts.indexOf(part), 1);
    if (figure.parts.length > 0) return;
    this.#figures.delete(root);
    for (const node of figure.nodes)
      if (node && this.#figureOf[node.entity] === figure) this.#figureOf[node.entity] = undefined;
  }

  close(): void {
    for (const tracker of this.#trackers) tracker.close();
  }

  #list(part: Entity): void {
    if (!this.#world.has(part, Deformable)) return;
    while (this.#listedIn.length <= part) this.#listedIn.push(0);
    if (this.#listedIn[part] === this.#frame) return;
    this.#listedIn[part] = this.#frame;
    this.#stale.push(part);
  }
}
