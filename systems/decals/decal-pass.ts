import type { Material, Pixels } from '../../assets/geometry/material.js';
import { Decal } from '../../components/decal.js';
import { uploadImage } from '../../components/images.js';
import type { RenderFrame } from '../../components/render-features.js';
import type { Quality } from '../../components/render-settings.js';
import { WorldMatrices } from '../../components/transform.js';
import type { Entity } from '../../engine/ecs/handle.js';
import type { World } from '../../engine/ecs/world.js';
import { BUFFER } from '../../engine/gpu/flags.js';
import type { Gpu } from '../../engine/gpu/gpu.js';
import { Shared } from '../../engine/gpu/shared.js';
import type { GpuTexture } from '../../engine/gpu/texture.js';
import { RADIANS_PER_DEGREE } from '../../engine/math/scalar.js';
import { BLEND_DECALS, BLENDED_DECALS, BOX_VERTICES, DECAL_FLOATS, LAY_DECALS } from './shaders.js';

/** Those that look largest are drawn. */
const MOST_DRAWN: Readonly<Record<Quality, number>> = { low: 256, medium: 1024, high: 4096 };
/** One that is further away than this many times its width is left out. */
const FARTHEST_WIDTHS = 1000;
const WHITE: Pixels = { width: 1, height: 1, data: Uint8Array.of(255, 255, 255, 255) };
const SAMPLER: GPUSamplerDescriptor = {
  magFilter: 'linear',
  minFilter: 'linear',
  mipmapFilter: 'linear',
  maxAnisotropy: 4,
};
const GAMMA = 2.2;

/** So that the colour of clear texels does not bleed into their neighbours. */
function premultiplied({ width, height, data }: Pixels): Pixels {
  const scales = Array.from({ length: 256 }, (_, alpha) => (alpha / 255) ** (1 / GAMMA));
  return { width, height, data: data.map((code, at) => ((at & 3) === 3 ? code : code * scales[data[at | 3]] + 0.5)) };
}

/** Decals that follow one another and have the same images, which are one draw. */
interface Run {
  readonly color: Pixels;
  readonly normal: Pixels;
  readonly entities: Entity[];
}

const imagesOf = ({ baseColorTexture, normalTexture }: Material): Omit<Run, 'entities'> => ({
  color: baseColorTexture?.image ?? WHITE,
  normal: normalTexture?.image ?? WHITE,
});

export class DecalPass {
  readonly #world: World;
  readonly #gpu: Gpu;
  readonly #colors: Shared<Pixels, GpuTexture>;
  readonly #normals: Shared<Pixels, GpuTexture>;
  /** One for each run. */
  readonly #buffers: GPUBuffer[] = [];
  /** The materials whose images are on the GPU, each with a number to sort by. */
  readonly #held = new Map<Material, number>();
  #materialsSeen = 0;

  constructor(world: World, gpu: Gpu) {
    this.#world = world;
    this.#gpu = gpu;
    const free = (texture: GpuTexture): void => gpu.free(texture);
    this.#colors = new Shared((image) => uploadImage(gpu, premultiplied(image), true), free);
    this.#normals = new Shared((image) => uploadImage(gpu, image, false), free);
  }

  run(frame: RenderFrame): void {
    this.#holdImages();
    const runs = this.#runsOf(this.#seenBy(frame));
    for (const buffer of this.#buffers.splice(runs.length)) this.#gpu.free(buffer);
    if (runs.length === 0) return;
    const into = BLENDED_DECALS.map((target) => frame.target(target));
    for (const [index, { color, normal, entities }] of runs.entries()) {
      const resources = {
        decals: this.#upload(index, entities, frame),
        colorImage: (this.#colors.peek(color) as GpuTexture).view,
        normalImage: (this.#normals.peek(normal) as GpuTexture).view,
        imageSampler: this.#gpu.sampler(SAMPLER),
      };
      frame.draw(BLEND_DECALS, resources, { into, clear: index === 0, vertices: BOX_VERTICES * entities.length });
    }
    const surface = frame.find('surface') as GpuTexture;
    const before = frame.target({ name: 'surface before decals', format: surface.format });
    this.#gpu.encoder.copyTextureToTexture({ texture: surface.handle }, { texture: before.handle }, [
      surface.width,
      surface.height,
    ]);
    const [decalColors, decalNormals, decalFinishes] = into.map(({ view }) => view);
    frame.draw(LAY_DECALS, { before: before.view, decalColors, decalNormals, decalFinishes }, { into: surface });
  }

  free(): void {
    for (const material of this.#held.keys()) this.#release(material);
    for (const buffer of this.#buffers) this.#gpu.free(buffer);
  }

  #holdImages(): void {
    const { material } = this.#world.columns(Decal);
    const used = new Set<Material>();
    for (const entity of this.#world.query(Decal)) used.add(material[entity]);
    for (const one of used) {
      if (this.#held.has(one)) continue;
      this.#colors.acquire(imagesOf(one).color);
      this.#normals.acquire(imagesOf(one).normal);
      this.#held.set(one, this.#materialsSeen++);
    }
    for (const one of this.#held.keys()) if (!used.has(one)) this.#release(one);
  }

  #release(material: Material): void {
    this.#held.delete(material);
    this.#colors.release(imagesOf(material).color);
    this.#normals.release(imagesOf(material).normal);
    this.#colors.sweep();
    this.#normals.sweep();
  }

  #seenBy({ origin, settings }: RenderFrame): Entity[] {
    const { matrices } = this.#world.resource(WorldMatrices);
    const { size, opacity } = this.#world.columns(Decal);
    const lengthAt = (at: number, x = 0, y = 0, z = 0): number =>
      Math.sqrt((matrices[at] - x) ** 2 + (matrices[at + 1] - y) ** 2 + (matrices[at + 2] - z) ** 2);
    const seen: { entity: Entity; widths: number }[] = [];
    for (const entity of this.#world.query(Decal)) {
      const at = 16 * entity;
      const width = Math.max(size[3 * entity] * lengthAt(at), size[3 * entity + 2] * lengthAt(at + 8));
      const widths = lengthAt(at + 12, origin[0], origin[1], origin[2]) / width;
      if (opacity[entity] > 0 && widths < FARTHEST_WIDTHS) seen.push({ entity, widths });
    }
    const most = MOST_DRAWN[settings.quality];
    if (seen.length > most) seen.sort((a, b) => a.widths - b.widths).length = most;
    return seen.map(({ entity }) => entity);
  }

  #runsOf(entities: Entity[]): Run[] {
    const { material, order } = this.#world.columns(Decal);
    const numberOf = (entity: Entity): number => this.#held.get(material[entity]) as number;
    const runs: Run[] = [];
    for (const entity of entities.sort((a, b) => order[a] - order[b] || numberOf(a) - numberOf(b) || a - b)) {
      const images = imagesOf(material[entity]);
      const last = runs.at(-1);
      if (last?.color === images.color && last.normal === images.normal) last.entities.push(entity);
      else runs.push({ ...images, entities: [entity] });
    }
    return runs;
  }

  #upload(index: number, entities: readonly Entity[], { origin }: RenderFrame): GPUBuffer {
    const { matrices } = this.#world.resource(WorldMatrices);
    const { material, size, opacity, steepest } = this.#world.columns(Decal);
    const floats = new Float32Array(DECAL_FLOATS * entities.length);
    for (const [place, entity] of entities.entries()) {
      const { baseColor = [1, 1, 1], roughness = 0.5, metallic = 0, normalTexture } = material[entity];
      const at = DECAL_FLOATS * place;
      for (let axis = 0; axis < 3; axis++) {
        for (let edge = 0; edge < 3; edge++)
          floats[at + 4 * edge + axis] = matrices[16 * entity + 4 * edge + axis] * size[3 * entity + edge];
        floats[at + 12 + axis] = matrices[16 * entity + 12 + axis] - origin[axis];
        floats[at + 16 + axis] = baseColor[axis];
      }
      const fourths = [
        roughness,
        metallic,
        Math.cos(steepest[entity] * RADIANS_PER_DEGREE),
        normalTexture?.scale ?? 1,
        (baseColor[3] ?? 1) * opacity[entity],
      ];
      for (const [row, value] of fourths.entries()) floats[at + 4 * row + 3] = value;
      floats[at + 20] = Number(normalTexture !== undefined);
    }
    if (!(this.#buffers[index]?.size >= floats.byteLength)) {
      this.#gpu.free(this.#buffers[index]);
      this.#buffers[index] = this.#gpu.buffer('decals', 2 * floats.byteLength, BUFFER.storage);
    }
    this.#gpu.write(this.#buffers[index], 0, floats);
    return this.#buffers[index];
  }
}
