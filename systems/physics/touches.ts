import { CollisionEnded, CollisionStarted, TriggerEntered, TriggerExited } from '../../components/physics.js';
import type { EntityHandle } from '../../engine/ecs/handle.js';
import type { World } from '../../engine/ecs/world.js';
import type { Part } from './space.js';

interface Touch {
  readonly key: string;
  readonly a: EntityHandle;
  readonly b: EntityHandle | null;
  /** Whether `a` is a trigger that `b` is in. */
  readonly trigger: boolean;
  contacts: number;
  announced: boolean;
}

/**
 * Turns contacts between Rapier's colliders into events about entities. They are counted for each pair of entities, so
 * rolling from one piece of the ground to the next, or having a collider rebuilt, is no event.
 */
export class Touches {
  readonly #world: World;
  readonly #touches = new Map<string, Touch>();
  readonly #changed = new Set<Touch>();
  readonly #brief: [Part, Part][] = [];
  /** An entity's index is reused, but not its number here. The ground's is 0. */
  readonly #serials = new WeakMap<EntityHandle, number>();
  #lastSerial = 0;

  constructor(world: World) {
    this.#world = world;
  }

  /** Characters find their own contacts, since Rapier has none between things that it does not move. */
  readonly onContact = (a: Part, b: Part, started: boolean): void => {
    if (a.role !== 'character' && b.role !== 'character') this.#count(a, b, started ? 1 : -1);
  };

  /** A contact that lasts for this step alone, unless it is given again. */
  addBrief(a: Part, b: Part): void {
    this.#count(a, b, 1);
    this.#brief.push([a, b]);
  }

  /** Ends a step. */
  announce(): void {
    const changed = [...this.#changed];
    const flipped = changed.filter(({ contacts, announced }) => contacts > 0 !== announced);
    for (const touch of changed) {
      touch.announced = touch.contacts > 0;
      if (!touch.announced) this.#touches.delete(touch.key);
    }
    this.#changed.clear();
    for (const [a, b] of this.#brief.splice(0)) this.#count(a, b, -1);
    for (const { a, b, trigger, announced } of flipped) {
      if (trigger)
        this.#world.emit(announced ? TriggerEntered : TriggerExited, { trigger: a, other: b as EntityHandle });
      else this.#world.emit(announced ? CollisionStarted : CollisionEnded, { a, b });
    }
  }

  #count(one: Part, other: Part, change: number): void {
    if (one.role === 'trigger' || other.role === 'trigger') {
      if (!one.entity || !other.entity) return;
      if (one.role === 'trigger') this.#touchOf(one.entity, other.entity, true).contacts += change;
      if (other.role === 'trigger') this.#touchOf(other.entity, one.entity, true).contacts += change;
      return;
    }
    const [a, b] = this.#serialOf(one.entity) > this.#serialOf(other.entity) ? [one, other] : [other, one];
    this.#touchOf(a.entity as EntityHandle, b.entity, false).contacts += change;
  }

  #touchOf(a: EntityHandle, b: EntityHandle | null, trigger: boolean): Touch {
    const key = `${this.#serialOf(a)} ${this.#serialOf(b)} ${trigger}`;
    const touch = this.#touches.get(key) ?? { key, a, b, trigger, contacts: 0, announced: false };
    this.#touches.set(key, touch);
    this.#changed.add(touch);
    return touch;
  }

  #serialOf(entity: EntityHandle | null): number {
    if (!entity) return 0;
    if (!this.#serials.has(entity)) this.#serials.set(entity, ++this.#lastSerial);
    return this.#serials.get(entity) as number;
  }
}
