// What the ground's shaders bind, on one device.
import type { BiomeInputs } from '../../../assets/biomes/habitat.js';
import type { Pixels } from '../../../assets/geometry/material.js';
import { SURFACE_TILE_METRES } from '../../../assets/geometry/material.js';
import type { CoverTile } from '../../../assets/ground/cover-tile.js';
import {
  ATLAS_SIDE,
  cellMetresAt,
  MARKS_BIT,
  MOST_LEVELS,
  MOST_WATERS,
  PAGE_LAYERS,
  TABLE_SIDE,
  TILE_CELLS,
  TILE_SAMPLES,
  tileMetresAt,
} from '../../../assets/ground/layout.js';
import type { GroundArt, LoadedLayer } from '../../../assets/ground/load-ground.js';
import { MOST_GROUND_LAYERS } from '../../../assets/ground/schema.js';
import { intersectionOf } from '../../../assets/terrain/regions.js';
import { type Resources, slot } from '../../../engine/gpu/bindings.js';
import { TEXTURE } from '../../../engine/gpu/flags.js';
import type { Gpu } from '../../../engine/gpu/gpu.js';
import { blank, linearSampler } from '../../../engine/gpu/stock.js';
import type { GpuTexture, TextureFormat } from '../../../engine/gpu/texture.js';
import { Struct, Uniforms, type UniformsOf } from '../../../engine/gpu/uniforms.js';
import { RADIANS_PER_DEGREE } from '../../../engine/math/scalar.js';
import type { Region, Vec3 } from '../../../engine/math/types.js';
import type { CoverTiles, HeldTile } from './cover-tiles.js';

const MOST_PAGES = MOST_GROUND_LAYERS / PAGE_LAYERS;

const LAYERS = new Struct('GroundLayers', {
  /** The mean colour, and the roughness. */
  colors: ['vec4f', MOST_GROUND_LAYERS],
  /** The second colour, and how much the beds show. */
  patchColors: ['vec4f', MOST_GROUND_LAYERS],
  /** The near and the far images' repeats in a tile of the world, each as a complex number. */
  repeats: ['vec4f', MOST_GROUND_LAYERS],
  /** The index of its images or -1 for rock, how it drains, and how much its colour varies. */
  looks: ['vec4f', MOST_GROUND_LAYERS],
  /** The index of its far images, and how strongly they show. */
  afar: ['vec4f', MOST_GROUND_LAYERS],
  /** These have a number for each layer. The first is a cosine. */
  steepest: ['vec4f', MOST_PAGES],
  softness: ['vec4f', MOST_PAGES],
  onRock: ['vec4f', MOST_PAGES],
});

const TABLE = new Struct('GroundTable', {
  /** The camera's x and z, and between them its height above the ground. */
  centre: 'vec3f',
  reach: 'f32',
  extent: 'vec2f',
  topLevel: 'f32',
  waterCount: 'u32',
  waterRegions: ['vec4f', MOST_WATERS],
  waterLevels: ['vec4f', MOST_WATERS],
  tiles: ['vec4f', MOST_LEVELS * TABLE_SIDE * TABLE_SIDE],
});

/** What `coverWgsl` reads. */
export const COVER_SLOTS = {
  groundLayers: slot.uniform(LAYERS),
  groundTable: slot.uniform(TABLE),
  groundSampler: slot.sampler(),
  groundFraying: slot.texture(),
  groundPages: slot.texture('float', '2d-array'),
  groundMarkDistances: slot.texture(),
  groundMarkLooks: slot.texture(),
};
export const IMAGE_SLOTS = {
  groundColors: slot.texture('float', '2d-array'),
  groundShapes: slot.texture('float', '2d-array'),
};

const USAGE = TEXTURE.sampled | TEXTURE.copyTarget;
/** The far images are this many times as large as the near ones. */
const FAR_SCALE = 6.7;
/** Each layer is turned by this many radians from the last, so that no two repeat along one line. */
const TURN_RADIANS = 2.4;
/** Snow is as bright as it can be, so it varies little. */
const variationOf = ({ color, image }: LoadedLayer): number => (image < 0 ? 0.25 : Math.max(0.1, 1 - 2 * color[1]));

export const pagesOf = ({ layers }: GroundArt): number => Math.ceil(layers.length / PAGE_LAYERS);

/** Whole numbers, so that the pattern carries on unbroken when `SurfaceInput.tiled` wraps. */
function repeatsOf(size: number, turn: number): number[] {
  return [Math.cos(turn), Math.sin(turn)].map((part) => Math.round((part * SURFACE_TILE_METRES) / size));
}

function layerUniforms(gpu: Gpu, layers: readonly LoadedLayer[]): GPUBuffer {
  // Nothing slides off a face that is no steeper than the layer's limit allows, even an overhang.
  const cosineOf = ({ steepest }: LoadedLayer): number =>
    steepest < 90 ? Math.cos(steepest * RADIANS_PER_DEGREE) : -2;
  return new Uniforms(gpu, LAYERS)
    .set({
      colors: layers.flatMap(({ color, roughness }) => [...color, roughness]),
      patchColors: layers.flatMap(({ patchColor, beds = 0 }) => [...patchColor, beds]),
      repeats: layers.flatMap(({ size }, at) => [
        ...repeatsOf(size, TURN_RADIANS * at),
        ...repeatsOf(FAR_SCALE * size, TURN_RADIANS * at + 1),
      ]),
      looks: layers.flatMap((layer) => [layer.image, layer.drains, variationOf(layer), 0]),
      afar: layers.flatMap(({ farImage, unevenness = 1 }) => [farImage, unevenness, 0, 0]),
      steepest: layers.map(cosineOf),
      softness: layers.map(({ softness }) => softness),
      onRock: layers.map(({ onRock }) => onRock),
    })
    .upload();
}

/** Each texel twice along each side. */
function doubled({ width, data }: Pixels): Pixels {
  const texels = new Uint32Array(data.buffer, data.byteOffset, width * width);
  const side = 2 * width;
  const larger = new Uint32Array(side * side).map(
    (_, at) => texels[Math.floor(at / (2 * side)) * width + ((at % side) >> 1)],
  );
  return { width: side, height: side, data: new Uint8Array(larger.buffer) };
}

/** Each chain is an image's mip levels. */
function imageArray(gpu: Gpu, label: string, chains: readonly (readonly Pixels[])[]): GpuTexture {
  const levels = Math.max(1, ...chains.map((chain) => chain.length));
  const side = 2 ** (levels - 1);
  const texture = gpu.texture(label, {
    width: side,
    height: side,
    layers: Math.max(1, chains.length),
    levels,
    format: 'rgba8unorm',
    usage: USAGE,
  });
  chains.forEach((chain, layer) => {
    (chain.length < levels ? [doubled(chain[0]), ...chain] : chain).forEach(({ width, data }, mipLevel) => {
      const to = { texture: texture.handle, mipLevel, origin: [0, 0, layer] };
      gpu.device.queue.writeTexture(to, data as GPUAllowSharedBufferSource, { bytesPerRow: 4 * width }, [width, width]);
    });
  });
  return texture;
}

const cornerOf = (slot: number): number[] => [
  TILE_SAMPLES * (slot % ATLAS_SIDE),
  TILE_SAMPLES * Math.floor(slot / ATLAS_SIDE),
];

function entryOf({ level, x, z, slot, content }: HeldTile): number[] {
  const { pages, marks } = content as CoverTile;
  const bits = pages.reduce((sum, page, at) => sum | (page ? 1 << at : 0), marks ? MARKS_BIT : 0);
  const [left, top] = cornerOf(slot);
  return [left + 0.5 - TILE_CELLS * x, top + 0.5 - TILE_CELLS * z, 1 / cellMetresAt(level), bits];
}

export class GroundTextures {
  readonly cover: { -readonly [Name in keyof typeof COVER_SLOTS]: Resources<typeof COVER_SLOTS>[Name] };
  readonly images: Resources<typeof IMAGE_SLOTS>;
  readonly #gpu: Gpu;
  readonly #table: UniformsOf<typeof TABLE>;
  readonly #pages: GpuTexture;
  readonly #owned: (GpuTexture | GPUBuffer)[];
  /** By slot. */
  readonly #uploaded: (CoverTile | undefined)[] = [];
  /** They are made for the first crisp mark. */
  #marks: { readonly distances: GpuTexture; readonly looks: GpuTexture } | undefined;
  #tabled = '';

  constructor(gpu: Gpu, art: GroundArt) {
    this.#gpu = gpu;
    this.#table = new Uniforms(gpu, TABLE);
    const layers = layerUniforms(gpu, art.layers);
    const colors = imageArray(
      gpu,
      'ground colours',
      art.images.map((images) => images.colors),
    );
    const shapes = imageArray(
      gpu,
      'ground shapes',
      art.images.map((images) => images.shapes),
    );
    const fraying = imageArray(gpu, 'ground fraying', [art.fraying]);
    this.#owned = [this.#table.buffer, layers, colors, shapes, fraying];
    this.#pages = this.#atlas('ground weights', 'rgba8unorm', pagesOf(art));
    const asArray = { dimension: '2d-array' } as const;
    this.images = { groundColors: colors.part(asArray), groundShapes: shapes.part(asArray) };
    this.cover = {
      groundLayers: layers,
      groundTable: this.#table.buffer,
      groundSampler: linearSampler(gpu),
      groundFraying: fraying.view,
      groundPages: this.#pages.part(asArray),
      groundMarkDistances: blank(gpu, 'rgba16float'),
      groundMarkLooks: blank(gpu, 'rgba8unorm'),
    };
  }

  /** Uploads the tiles that are new, and the table that finds them from one camera. */
  aim(tiles: CoverTiles, centre: Vec3, extent: Region, waters: NonNullable<BiomeInputs['waters']>): void {
    const [x, , z] = centre;
    const key = `${tiles.version} ${Math.floor(x / tileMetresAt(0))} ${Math.floor(z / tileMetresAt(0))}`;
    if (key !== this.#tabled) {
      for (const tile of tiles.tiles.values()) this.#upload(tile);
      for (let level = 0; level <= tiles.topLevel; level++) this.#fillTable(tiles, level, x, z);
    }
    this.#tabled = key;
    const distanceTo = ({ minX, minZ, maxX, maxZ }: Region): number =>
      Math.hypot(Math.max(minX - x, 0, x - maxX), Math.max(minZ - z, 0, z - maxZ));
    const nearest = waters.toSorted((a, b) => distanceTo(a.region) - distanceTo(b.region)).slice(0, MOST_WATERS);
    const onMap = nearest.map(({ region }) => intersectionOf(region, extent));
    this.#table
      .set({
        centre,
        reach: tiles.reach,
        extent: [extent.maxX, extent.maxZ],
        topLevel: tiles.topLevel,
        waterCount: nearest.length,
        waterRegions: onMap.flatMap(({ minX, minZ, maxX, maxZ }) => [minX, minZ, maxX, maxZ]),
        waterLevels: nearest.flatMap(({ level }) => [level, 0, 0, 0]),
      })
      .upload();
  }

  free(): void {
    for (const owned of this.#owned) this.#gpu.free(owned);
  }

  #atlas(label: string, format: TextureFormat, layers = 1): GpuTexture {
    const side = ATLAS_SIDE * TILE_SAMPLES;
    const texture = this.#gpu.texture(label, { width: side, height: side, layers, format, usage: USAGE });
    this.#owned.push(texture);
    return texture;
  }

  /** A level's entries wrap round, so a tile keeps its place as the camera moves. */
  #fillTable(tiles: CoverTiles, level: number, x: number, z: number): void {
    const [left, top] = [x, z].map((metres) => Math.floor(metres / tileMetresAt(level)) - TABLE_SIDE / 2 + 1);
    const root = tiles.finestOver(tiles.topLevel, 0, 0);
    for (let down = top; down < top + TABLE_SIDE; down++) {
      for (let across = left; across < left + TABLE_SIDE; across++) {
        const tile = (across >= 0 && down >= 0 && tiles.finestOver(level, across, down)) || root;
        const index = (level * TABLE_SIDE + (down & (TABLE_SIDE - 1))) * TABLE_SIDE + (across & (TABLE_SIDE - 1));
        this.#table.set({ tiles: tile ? entryOf(tile) : [0, 0, 1, 0] }, index);
      }
    }
  }

  #upload({ slot, content }: HeldTile): void {
    if (!content || this.#uploaded[slot] === content) return;
    this.#uploaded[slot] = content;
    const write = ({ handle, texelBytes }: GpuTexture, data: Uint8Array | Uint16Array, layer = 0): void =>
      this.#gpu.device.queue.writeTexture(
        { texture: handle, origin: [...cornerOf(slot), layer] },
        data as GPUAllowSharedBufferSource,
        { bytesPerRow: texelBytes * TILE_SAMPLES },
        [TILE_SAMPLES, TILE_SAMPLES],
      );
    for (const [layer, page] of content.pages.entries()) if (page) write(this.#pages, page, layer);
    if (!content.marks) return;
    this.#marks ??= {
      distances: this.#atlas('ground mark distances', 'rgba16float'),
      looks: this.#atlas('ground mark looks', 'rgba8unorm'),
    };
    this.cover.groundMarkDistances = this.#marks.distances.view;
    this.cover.groundMarkLooks = this.#marks.looks.view;
    write(this.#marks.distances, content.marks.distances);
    write(this.#marks.looks, content.marks.looks);
  }
}
