import { clamp } from '../../engine/math/scalar.js';
import type { ChunkEntities } from './chunk-entities.js';
import type { ChunkNode } from './chunk-node.js';
import type { Plan } from './plan.js';

const isDrawable = (node: ChunkNode): boolean => node.drawable;

/**
 * Decides which loaded chunks are drawn. A node gives way only when all its children are ready, and it dissolves into
 * the finest set of descendants that is, so every point of the ground is covered exactly once in every frame.
 */
export class Display {
  /** Whether the last update left a dissolve unfinished, or a chunk drawn that the plan does not end at. */
  moving = false;
  readonly #plan: Plan;
  readonly #entities: ChunkEntities;
  readonly #onChange: (node: ChunkNode) => void;
  #step = 0;

  constructor(plan: Plan, entities: ChunkEntities, onChange: (node: ChunkNode) => void) {
    this.#plan = plan;
    this.#entities = entities;
    this.#onChange = onChange;
  }

  /** `step` is the share of a dissolve that this frame covers. */
  update(root: ChunkNode, step: number): void {
    this.moving = false;
    this.#step = step;
    if (!root.spawned) return;
    if (root.pinned) this.#visit(root);
    else {
      root.pinned = true;
      this.#deepen(root);
      this.#draw(root, 1);
      this.#onChange(root);
    }
  }

  #visit(node: ChunkNode): void {
    const refined = this.#plan.refines(node);
    if (!node.replacedBy) {
      if (!this.#deepen(node)) return;
      node.blend = 0;
    } else if (refined && node.blend === 1) {
      if (node.replacedBy !== node.children) this.#regroup(node);
      else for (const child of node.replacedBy) this.#visit(child);
      return;
    }
    this.#dissolve(node, refined ? this.#step : -this.#step);
  }

  #dissolve(node: ChunkNode, change: number): void {
    const children = node.replacedBy as readonly ChunkNode[];
    // A pixel's dither can choose between two levels only, so dissolves further down end first.
    const waits = node.blend === 1 && this.#finishDissolves(children);
    // One that starts and ends in the same frame has gone as far as it could, and leaves nothing for the next.
    this.moving ||= waits || node.blend > 0 || change < 1;
    if (waits) return;
    node.blend = clamp(node.blend + change, 0, 1);
    this.#setFade(node, node.blend - 1 || 0);
    for (const child of children) this.#draw(child, node.blend);
    if (node.blend === 0) {
      this.#release(node);
      this.#setFade(node, 1);
    }
    if (node.blend === 0 || node.blend === 1) this.#onChange(node);
  }

  /** Returns whether there were any. */
  #finishDissolves(nodes: readonly ChunkNode[]): boolean {
    let found = false;
    for (const node of nodes) {
      if (!node.replacedBy) continue;
      if (node.blend < 1) {
        this.#dissolve(node, -this.#step);
        found = true;
      } else if (this.#finishDissolves(node.replacedBy)) found = true;
    }
    return found;
  }

  /** Replaces a node by its descendants as far as they are wanted and ready. Returns whether any were. */
  #deepen(node: ChunkNode): boolean {
    const { children } = node;
    if (!this.#plan.refines(node) || children.length === 0 || !children.every(isDrawable)) return false;
    node.replacedBy = children;
    node.blend = 1;
    for (const child of children) {
      child.pinned = true;
      this.#deepen(child);
    }
    return true;
  }

  /** An edit has changed which quadrants hold ground. */
  #regroup(node: ChunkNode): void {
    this.moving = true;
    this.#draw(node, 0);
    this.#release(node);
    this.#deepen(node);
    this.#draw(node, 1);
    this.#onChange(node);
  }

  #release(node: ChunkNode): void {
    for (const child of node.replacedBy ?? []) {
      this.#release(child);
      this.#setFade(child, 0);
      child.pinned = false;
    }
    node.replacedBy = null;
    node.blend = 0;
  }

  /** Sets the fade of whatever stands for a node. */
  #draw(node: ChunkNode, fade: number): void {
    if (!node.replacedBy) this.#setFade(node, fade);
    else for (const child of node.replacedBy) this.#draw(child, fade);
  }

  #setFade(node: ChunkNode, fade: number): void {
    if (node.spawned) this.#entities.setFade(node.spawned, fade);
  }
}
