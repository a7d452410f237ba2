import type { EdgeTile } from '../../../assets/edges/edge-tile.js';
import type { Material } from '../../../assets/geometry/material.js';
import type { ArtLibrary } from '../../../assets/world/layers/layer.js';
import { GroundPart } from '../../../components/ground.js';
import { InstancedMesh, Mesh } from '../../../components/mesh.js';
import { Collider } from '../../../components/physics.js';
import { Transform } from '../../../components/transform.js';
import type { EntityHandle } from '../../../engine/ecs/handle.js';
import { Still } from '../../../engine/ecs/still.js';
import type { World } from '../../../engine/ecs/world.js';

/** One tile that is to be shown. */
export interface ShownTile {
  readonly tile: EdgeTile;
  /** Whether things can stand on it. */
  readonly isSolid: boolean;
  readonly castShadow: boolean;
}

/** What tiles are drawn with. They are spawned again when it is another object. */
export interface EdgeLooks {
  readonly groundOf: (tile: EdgeTile) => Material;
  readonly art: ArtLibrary;
}

const FADE_SECONDS = 0.4;

/** The entities of the land beyond the map. One set of tiles dissolves into the next. */
export class EdgeEntities {
  readonly #world: World;
  readonly #shown = new Map<EdgeTile, EntityHandle[]>();
  #looks: EdgeLooks | undefined;
  #coming: EntityHandle[] = [];
  #going: EntityHandle[] = [];
  #progress = 1;

  constructor(world: World) {
    this.#world = world;
  }

  get isFading(): boolean {
    return this.#progress < 1;
  }

  /** While no time passes, as when the scene settles, tiles change at once. */
  show(wanted: readonly ShownTile[], looks: EdgeLooks, seconds: number): void {
    if (this.isFading) {
      this.#progress = seconds > 0 ? Math.min(1, this.#progress + seconds / FADE_SECONDS) : 1;
      for (const entity of this.#coming) this.#fade(entity, this.#progress);
      for (const entity of this.#going) this.#fade(entity, this.#progress - 1);
    } else this.#begin(wanted, looks, seconds > 0 ? 0 : 1);
    if (!this.isFading) this.#despawn(this.#going.splice(0));
  }

  clear(): void {
    this.#despawn([...this.#going.splice(0), ...[...this.#shown.values()].flat()]);
    this.#shown.clear();
    this.#progress = 1;
  }

  #begin(wanted: readonly ShownTile[], looks: EdgeLooks, fade: number): void {
    const kept = new Set(looks === this.#looks ? wanted.map(({ tile }) => tile) : []);
    this.#looks = looks;
    for (const [tile, entities] of this.#shown) {
      if (kept.has(tile)) continue;
      this.#going.push(...entities);
      this.#shown.delete(tile);
    }
    this.#coming = wanted.flatMap((shown) => (this.#shown.has(shown.tile) ? [] : this.#spawn(shown, looks, fade)));
    if (this.#coming.length + this.#going.length > 0) this.#progress = fade;
  }

  #spawn({ tile, isSolid, castShadow }: ShownTile, { groundOf, art }: EdgeLooks, fade: number): EntityHandle[] {
    const world = this.#world;
    const { origin: position, mesh: geometry, trees } = tile;
    const solid = isSolid ? [Collider({ shape: 'mesh' })] : [];
    const drawn = [
      ...(geometry ? [[Mesh({ geometry, material: groundOf(tile), castShadow, fade }), ...solid]] : []),
      ...trees.map(({ art: name, instances }) => {
        const { shapes, material } = art[name];
        return [InstancedMesh({ shapes, material: material ?? undefined, instances, fade })];
      }),
    ];
    const entities = drawn.map((parts) =>
      world.handle(world.spawn(Transform({ position }), GroundPart(), Still(), ...parts)),
    );
    this.#shown.set(tile, entities);
    return entities;
  }

  #fade(entity: EntityHandle, fade: number): void {
    const world = this.#world;
    if (!entity.alive) return;
    if (world.has(entity, Mesh)) world.set(entity, Mesh, { fade });
    else world.set(entity, InstancedMesh, { fade });
  }

  #despawn(entities: readonly EntityHandle[]): void {
    for (const entity of entities) if (entity.alive) this.#world.despawn(entity);
  }
}
