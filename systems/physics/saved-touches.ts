import { vec3 } from 'gl-matrix';
import type { LoadScope, SaveScope } from '../../components/saved.js';
import type { EntityHandle } from '../../engine/ecs/handle.js';
import type { Vec3 } from '../../engine/math/types.js';

export interface Pair {
  readonly a: EntityHandle;
  /** Null for the ground. */
  readonly b: EntityHandle | null;
  /** Whether `a` is a trigger that `b` is in. */
  readonly trigger: boolean;
}

/** What an entity that is not saved is known by: where it is, and then where it was spawned. */
type Places = readonly number[];
/** A saved entity, the ground, or another entity's places. 'any' stands for all that a save left unsaid. */
type Party = EntityHandle | Places | 'ground' | 'any';
export type SavedTouch = readonly [a: Party, b: Party, trigger: boolean];

/** What is asked of the simulation about an entity with a collider. */
export interface Whereabouts {
  positionOf(entity: EntityHandle): Vec3;
  birthplaceOf(entity: EntityHandle): Vec3;
  /** All the entities that have one. */
  colliders(): Iterable<EntityHandle>;
  /** Whether physics or a velocity moves it. */
  isMobile(entity: EntityHandle): boolean;
  /** Whether it is held still for the ground, and so meets nothing. */
  isWaiting(entity: EntityHandle): boolean;
}

/** Rapier may take this many steps to find a resting contact again. */
const GRACE_STEPS = 3;
/** A still collider that is not saved is known again within this distance, so it may bob or spin. */
const STRAY_METRES = 1;
/** It is known at any distance if it was spawned as near as this to where it had been. */
const RESPAWN_METRES = 0.001;

const isPlaces = (party: Party): party is Places => Array.isArray(party);
const isEntity = (party: Party): party is EntityHandle => typeof party === 'object' && !isPlaces(party);

/** The touches that had been announced when a save was made. Physics finds them anew after a load, and they are no news. */
export class SavedTouches {
  readonly #whereabouts: Whereabouts;
  /** Each with the steps for which it is still expected. */
  #expected = new Map<SavedTouch, number>();
  #restored: ReadonlySet<EntityHandle> = new Set();

  constructor(whereabouts: Whereabouts) {
    this.#whereabouts = whereabouts;
  }

  save(announced: readonly Pair[], scope: SaveScope): SavedTouch[] | undefined {
    const partyOf = (entity: EntityHandle | null): Party =>
      !entity ? 'ground' : scope.holds(entity) ? entity : this.#placesOf(entity);
    const lasting = announced.filter(({ a, b }) => scope.survives(a) && (!b || scope.survives(b)));
    const current = lasting.map(({ a, b, trigger }): SavedTouch => [partyOf(a), partyOf(b), trigger]);
    const saved = [...current, ...this.#expected.keys()].filter(([a, b]) => {
      const entities = [a, b].filter(isEntity);
      return entities.length > 0 && entities.every((entity) => scope.holds(entity));
    });
    return saved.length > 0 ? saved : undefined;
  }

  load(saved: readonly SavedTouch[], { restored, recorded }: LoadScope): void {
    const touches = recorded ? saved : [...restored].map((entity): SavedTouch => [entity, 'any', false]);
    const whole = touches.filter(([a, b]) => a !== null && b !== null);
    this.#expected = new Map(whole.map((touch) => [touch, touch[1] === 'any' ? 1 : GRACE_STEPS]));
    this.#restored = restored;
  }

  /** Of the touches that began in a step, finds those that the save had. `ended` are the save's that have not come back. */
  match<Touch extends Pair>(started: Iterable<Touch>): { known: Set<Touch>; ended: Pair[] } {
    const known = new Set<Touch>();
    const ended: Pair[] = [];
    if (this.#expected.size === 0) return { known, ended };
    const touchesOf = new Map<EntityHandle | null, Touch[]>();
    for (const touch of started) {
      for (const entity of [touch.a, touch.b]) if (!touchesOf.get(entity)?.push(touch)) touchesOf.set(entity, [touch]);
    }
    for (const [saved, steps] of this.#expected) {
      const [a, b, trigger] = saved;
      const entities = [a, b].filter(isEntity);
      const candidates = (touchesOf.get(entities[0]) ?? []).filter((touch) => !known.has(touch));
      const found = b === 'any' ? candidates : this.#nearest(saved, candidates);
      for (const touch of found) known.add(touch);
      const alive = entities.every((entity) => entity.alive);
      const open = alive && (b === 'any' || found.length === 0);
      const left = open && entities.some((entity) => this.#whereabouts.isWaiting(entity)) ? steps : steps - 1;
      if (open && left > 0) this.#expected.set(saved, left);
      else this.#expected.delete(saved);
      if (open && left === 0 && isEntity(a) && (b === 'ground' || isEntity(b))) {
        ended.push({ a, b: b === 'ground' ? null : b, trigger });
      }
    }
    if (this.#expected.size === 0) this.#restored = new Set();
    return { known, ended };
  }

  #nearest<Touch extends Pair>([a, b, trigger]: SavedTouch, candidates: readonly Touch[]): Touch[] {
    const misfitOf = (touch: Touch): number => {
      if (touch.trigger !== trigger) return Infinity;
      const swapped = trigger ? Infinity : this.#distance(a, touch.b) + this.#distance(b, touch.a);
      return Math.min(swapped, this.#distance(a, touch.a) + this.#distance(b, touch.b));
    };
    const fitting = candidates.filter((touch) => misfitOf(touch) < Infinity);
    return fitting.sort((one, other) => misfitOf(one) - misfitOf(other)).slice(0, 1);
  }

  /** How far an entity is from being a party. Infinity if it cannot be. */
  #distance(party: Party, entity: EntityHandle | null): number {
    if (!isPlaces(party)) return party === (entity ?? 'ground') ? 0 : Infinity;
    if (!entity?.alive || this.#restored.has(entity)) return Infinity;
    const metres = vec3.distance(party, this.#whereabouts.positionOf(entity));
    if (metres <= STRAY_METRES || this.#whereabouts.isMobile(entity)) return metres;
    return this.#sharesBirthplace(party, entity) && !this.#isInPlace(party) ? metres : Infinity;
  }

  #placesOf(entity: EntityHandle): Places {
    return [...this.#whereabouts.positionOf(entity), ...this.#whereabouts.birthplaceOf(entity)];
  }

  #sharesBirthplace(places: Places, entity: EntityHandle): boolean {
    return vec3.distance(places.slice(3), this.#whereabouts.birthplaceOf(entity)) <= RESPAWN_METRES;
  }

  /** Whether some collider fits both places. Several may have been spawned at one point, and then the party is that one. */
  #isInPlace(places: Places): boolean {
    for (const other of this.#whereabouts.colliders()) {
      if (this.#restored.has(other) || !this.#sharesBirthplace(places, other)) continue;
      if (vec3.distance(places, this.#whereabouts.positionOf(other)) <= STRAY_METRES) return true;
    }
    return false;
  }
}
