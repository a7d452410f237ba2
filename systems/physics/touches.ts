import { CollisionEnded, CollisionStarted, TriggerEntered, TriggerExited } from '../../components/physics.js';
import type { LoadScope, SavedState, SaveScope } from '../../components/saved.js';
import type { EntityHandle } from '../../engine/ecs/handle.js';
import type { World } from '../../engine/ecs/world.js';
import { type Pair, type SavedTouch, SavedTouches, type Whereabouts } from './saved-touches.js';
import type { Part } from './space.js';

interface Touch extends Pair {
  readonly key: string;
  contacts: number;
  announced: boolean;
}

/**
 * Turns contacts between Rapier's colliders into events about entities. They are counted for each pair of entities, so
 * rolling from one piece of the ground to the next, or having a collider rebuilt, is no event.
 */
export class Touches implements SavedState<SavedTouch[]> {
  readonly #world: World;
  readonly #touches = new Map<string, Touch>();
  readonly #changed = new Set<Touch>();
  readonly #brief: [Part, Part][] = [];
  /** An entity's index is reused, but not its number here. The ground's is 0. */
  readonly #serials = new WeakMap<EntityHandle, number>();
  readonly #saved: SavedTouches;
  /** The entities that loads have despawned. */
  readonly #replaced = new WeakSet<EntityHandle>();
  #lastSerial = 0;

  constructor(world: World, whereabouts: Whereabouts) {
    this.#world = world;
    this.#saved = new SavedTouches(whereabouts);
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
    const started = new Set(flipped.filter(({ contacts }) => contacts > 0));
    for (const touch of changed) if (touch.contacts <= 0) this.#touches.delete(touch.key);
    this.#changed.clear();
    for (const [a, b] of this.#brief.splice(0)) this.#count(a, b, -1);
    const { known, ended } = this.#saved.match(started);
    for (const touch of known) touch.announced = true;
    const resumed = [...known].flatMap(({ a, b }) => [a, b]);
    for (const touch of flipped) {
      if (known.has(touch)) continue;
      // One at a time, so that a listener's save holds only the touches that the game has heard of.
      touch.announced = started.has(touch);
      if (this.#isNews(touch, resumed)) this.#emit(touch, touch.announced);
    }
    for (const pair of ended) this.#emit(pair, false);
  }

  save(scope: SaveScope): SavedTouch[] | undefined {
    return this.#saved.save(
      [...this.#touches.values()].filter(({ announced }) => announced),
      scope,
    );
  }

  load(saved: SavedTouch[] = [], scope: LoadScope): void {
    for (const handle of scope.replaced) this.#replaced.add(handle);
    this.#saved.load(saved, scope);
  }

  /**
   * What a load has replaced makes no event, but for a collider that is not saved: that hears of a touch's end, unless
   * one of the save's takes its place. `resumed` lists the parties to those, and loses each as it is used.
   */
  #isNews({ a, b, announced }: Touch, resumed: (EntityHandle | null)[]): boolean {
    const staying = [a, b].filter((entity) => !entity || !this.#replaced.has(entity));
    if (staying.length === 2) return true;
    if (announced || !staying[0]) return false;
    const at = resumed.indexOf(staying[0]);
    if (at >= 0) resumed[at] = null;
    return at < 0;
  }

  #emit({ a, b, trigger }: Pair, started: boolean): void {
    if (trigger) this.#world.emit(started ? TriggerEntered : TriggerExited, { trigger: a, other: b as EntityHandle });
    else this.#world.emit(started ? CollisionStarted : CollisionEnded, { a, b });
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
