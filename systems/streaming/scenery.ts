import { instanceCount } from '../../assets/geometry/instances.js';
import type { Material } from '../../assets/geometry/material.js';
import { triangleCount } from '../../assets/geometry/mesh.js';
import type { Art, Chunk, LoadedContent } from '../../assets/world/chunk.js';
import { GroundPart } from '../../components/ground.js';
import { InstancedMesh, Mesh } from '../../components/mesh.js';
import { Transform } from '../../components/transform.js';
import type { ComponentInit, FieldInputs } from '../../engine/ecs/component.js';
import type { EntityHandle } from '../../engine/ecs/handle.js';
import type { World } from '../../engine/ecs/world.js';
import type { Region } from '../../engine/math/types.js';
import type { Palette } from './palette.js';

interface Part {
  readonly entity: EntityHandle;
  readonly component: typeof Mesh | typeof InstancedMesh;
  /** Null for the terrain. */
  readonly art: Art | null;
}

/** A chunk's place in the quadtree. */
export interface ChunkSquare {
  /** 0 is the finest, and each level up is twice as wide. */
  readonly level: number;
  /** It may reach past the map's far edges. */
  readonly region: Region;
}

/** A chunk's entities. */
export interface SpawnedChunk extends Chunk<LoadedContent> {
  readonly square: ChunkSquare;
  readonly parts: readonly Part[];
  /** As in `Mesh.fade`. At 0 it is hidden. */
  fade: number;
}

/** Turns chunks into entities, and counts them. */
export class Scenery {
  readonly totals = { chunksLoaded: 0, cliffTriangles: 0, rockInstances: 0, residentBytes: 0 };
  readonly chunks = new Set<SpawnedChunk>();
  readonly #world: World;
  readonly #palette: Palette;

  constructor(world: World, palette: Palette) {
    this.#world = world;
    this.#palette = palette;
  }

  spawn({ info, content }: Chunk<LoadedContent>, square: ChunkSquare, fade: number): SpawnedChunk {
    const world = this.#world;
    const parts: Part[] = [];
    const add = (component: Part['component'], art: Art | null, geometry: ComponentInit): void => {
      const look = component({ material: this.#materialOf(art), visible: fade !== 0, fade });
      const entity = world.spawn(Transform({ position: content.origin }), geometry, look, GroundPart());
      parts.push({ entity: world.handle(entity), component, art });
    };
    if (content.terrain.indices.length > 0) add(Mesh, null, Mesh({ geometry: content.terrain }));
    for (const { art, mesh } of content.cliffs) add(Mesh, content.art[art], Mesh({ geometry: mesh }));
    for (const { art, instances } of content.rocks) {
      add(InstancedMesh, content.art[art], InstancedMesh({ instances, shapes: content.art[art].shapes }));
    }
    const chunk = { info, content, square, parts, fade };
    this.chunks.add(chunk);
    this.#count(chunk, 1);
    return chunk;
  }

  despawn(chunk: SpawnedChunk): void {
    for (const { entity } of chunk.parts) this.#world.despawn(entity);
    this.chunks.delete(chunk);
    this.#count(chunk, -1);
  }

  setFade(chunk: SpawnedChunk, fade: number): void {
    if (chunk.fade === fade) return;
    chunk.fade = fade;
    for (const part of chunk.parts) {
      // This runs for every dissolving chunk in every frame. Only an entity spawned in this frame needs the slow way.
      if (this.#world.has(part.entity, part.component)) {
        const store = this.#world.store(part.component as typeof Mesh);
        store.fade[part.entity.entity] = fade;
        store.visible[part.entity.entity] = Number(fade !== 0);
      } else this.#set(part, { fade, visible: fade !== 0 });
    }
  }

  /** Gives every entity the palette's current material. */
  repaint(): void {
    for (const { parts } of this.chunks) {
      for (const part of parts) this.#set(part, { material: this.#materialOf(part.art) });
    }
  }

  /** A game that clears its world may have despawned the entity already. */
  #set({ entity, component }: Part, values: FieldInputs<typeof Mesh.schema>): void {
    if (entity.alive) this.#world.set(entity, component as typeof Mesh, values);
  }

  #materialOf(art: Art | null): Material {
    return art === null ? this.#palette.terrain() : this.#palette.of(art);
  }

  #count({ content, info }: SpawnedChunk, sign: number): void {
    const { totals } = this;
    totals.chunksLoaded += sign;
    totals.residentBytes += sign * info.bytes;
    for (const { mesh } of content.cliffs) totals.cliffTriangles += sign * triangleCount(mesh);
    for (const { instances } of content.rocks) totals.rockInstances += sign * instanceCount(instances);
  }
}
