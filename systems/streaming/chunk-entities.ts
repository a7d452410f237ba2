import { instanceCount } from '../../assets/geometry/instances.js';
import { triangleCount } from '../../assets/geometry/mesh.js';
import { freeParts, type LoadedChunk, type LoadedLayer } from '../../assets/world/chunk.js';
import type { Art, ChunkPart } from '../../assets/world/layers/layer.js';
import type { ChunkLayer } from '../../components/chunk-layers.js';
import { GroundPart } from '../../components/ground.js';
import { InstancedMesh, Mesh } from '../../components/mesh.js';
import { Transform } from '../../components/transform.js';
import type { FieldInputs } from '../../engine/ecs/component.js';
import type { EntityHandle } from '../../engine/ecs/handle.js';
import { Still } from '../../engine/ecs/still.js';
import type { World } from '../../engine/ecs/world.js';
import type { Region } from '../../engine/math/types.js';
import type { ChunkMaterials } from './chunk-materials.js';

interface Part {
  readonly entity: EntityHandle;
  readonly component: typeof Mesh | typeof InstancedMesh;
  readonly art: Art;
}

/** A chunk's place in the quadtree. */
export interface ChunkSquare {
  /** 0 is the finest, and each level up is twice as wide. */
  readonly level: number;
  /** It may reach past the map's far edges. */
  readonly region: Region;
}

/** A chunk's entities. */
export interface SpawnedChunk extends LoadedChunk {
  readonly square: ChunkSquare;
  readonly parts: readonly Part[];
  /** What its layers have spawned themselves. */
  readonly others: readonly EntityHandle[];
  /** As in `Mesh.fade`. At 0 it is hidden. */
  fade: number;
}

/** Turns chunks into entities, and counts them. */
export class ChunkEntities {
  /** `chunksLoaded`, `residentBytes`, and for each surface those like `cliffTriangles` and `rockInstances`. */
  readonly totals = new Map<string, number>();
  readonly chunks = new Set<SpawnedChunk>();
  readonly #world: World;
  readonly #materials: ChunkMaterials;
  /** The parts that others have been given, and may keep. */
  readonly #lent = new WeakSet<ChunkPart>();
  /** The parts of the chunks that were dropped since the last update, and in the frame before that. */
  #dropped: ChunkPart[] = [];
  #unseen: ChunkPart[] = [];

  constructor(world: World, materials: ChunkMaterials) {
    this.#world = world;
    this.#materials = materials;
  }

  spawn(loaded: LoadedChunk, square: ChunkSquare, fade: number): SpawnedChunk {
    const others = loaded.layers.flatMap((layer) => this.#spawnOwn(loaded, layer, square));
    const parts = loaded.layers.flatMap((layer) => this.#spawnParts(loaded, layer, fade));
    const chunk = { info: loaded.info, origin: loaded.origin, layers: loaded.layers, square, parts, others, fade };
    this.chunks.add(chunk);
    this.#count(chunk, 1);
    return chunk;
  }

  despawn(chunk: SpawnedChunk): void {
    for (const { entity } of chunk.parts) this.#world.despawn(entity);
    for (const entity of chunk.others) this.#world.despawn(entity);
    this.chunks.delete(chunk);
    this.#count(chunk, -1);
  }

  /** Says that a chunk's arrays must stay whole for as long as anything refers to them. */
  lend({ layers }: LoadedChunk): void {
    for (const { parts } of layers) for (const part of parts) this.#lent.add(part);
  }

  /** Has the arrays of a chunk that will not be spawned again freed, but for the parts that its successor took over. */
  drop({ layers }: LoadedChunk, successor?: LoadedChunk | null): void {
    for (const { parts, own, data } of layers) {
      // A layer's data may share a buffer with its parts, and the game has that.
      if ((own && data !== undefined) || successor?.layers.some((layer) => layer.parts === parts)) continue;
      for (const part of parts) if (!this.#lent.has(part)) this.#dropped.push(part);
    }
  }

  /** Call it once a frame. It frees the arrays whose entities every system has seen go. */
  free(): void {
    if (this.#unseen.length > 0) freeParts(this.#unseen);
    this.#unseen = this.#dropped;
    this.#dropped = [];
  }

  setFade(chunk: SpawnedChunk, fade: number): void {
    if (chunk.fade === fade) return;
    const values = fade === 0 || chunk.fade === 0 ? { fade, visible: fade !== 0 } : { fade };
    chunk.fade = fade;
    for (const part of chunk.parts) this.#set(part, values);
  }

  /** Gives every entity the materials's current material. */
  repaint(): void {
    for (const { parts } of this.chunks) {
      for (const part of parts) this.#set(part, { material: this.#materials.of(part.art) });
    }
  }

  /** A game that clears its world may have despawned the entity already. */
  #set({ entity, component }: Part, values: FieldInputs<typeof Mesh.schema>): void {
    if (entity.alive) this.#world.set(entity, component as typeof Mesh, values);
  }

  #spawnParts({ origin }: LoadedChunk, layer: LoadedLayer, fade: number): Part[] {
    const world = this.#world;
    const visible = fade !== 0;
    return layer.parts.map((part) => {
      const art = layer.art[part.art];
      const material = this.#materials.of(art);
      const { castShadow = true, shapes } = art;
      const drawn =
        'mesh' in part
          ? Mesh({ material, castShadow, visible, fade, geometry: part.mesh })
          : InstancedMesh({
              material,
              castShadow,
              visible,
              fade,
              instances: part.instances,
              values: part.values,
              shapes,
            });
      const entity = world.handle(world.spawn(Transform({ position: origin }), drawn, GroundPart(), Still()));
      return { entity, component: 'mesh' in part ? Mesh : InstancedMesh, art };
    });
  }

  #spawnOwn({ origin, info }: LoadedChunk, { own, data }: LoadedLayer, { region }: ChunkSquare): EntityHandle[] {
    const world = this.#world;
    const layer: ChunkLayer | undefined = own?.layer;
    if (!layer?.spawn || data === undefined) return [];
    const spawned = layer.spawn({ world, data, origin, region, finest: info.quadrants.length === 0 });
    return Array.from(spawned, (entity) => world.handle(entity));
  }

  #count({ layers, info }: SpawnedChunk, sign: number): void {
    const add = (name: string, count: number): unknown =>
      this.totals.set(name, (this.totals.get(name) ?? 0) + sign * count);
    add('chunksLoaded', 1);
    add('residentBytes', info.bytes);
    for (const { surface, parts } of layers) {
      for (const part of parts) {
        if ('mesh' in part) add(`${surface}Triangles`, triangleCount(part.mesh));
        else add(`${surface}Instances`, instanceCount(part.instances));
      }
    }
  }
}
