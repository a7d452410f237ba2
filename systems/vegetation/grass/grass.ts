import type { BiomeInputs } from '../../../assets/biomes/habitat.js';
import { SURFACE_TILE_METRES } from '../../../assets/geometry/material.js';
import { GRASS_TILE_METRES, GRASS_TILE_WORDS, GRASS_WINDOW_TILES } from '../../../assets/ground/grass-tile.js';
import type { GroundArt } from '../../../assets/ground/load-ground.js';
import { GRASS_FORMS } from '../../../assets/ground/schema.js';
import { Ground } from '../../../components/ground.js';
import type { RenderFrame, RenderPass } from '../../../components/render-features.js';
import { RenderSettings } from '../../../components/render-settings.js';
import { windOf } from '../../../components/wind.js';
import type { World } from '../../../engine/ecs/world.js';
import { BUFFER } from '../../../engine/gpu/flags.js';
import type { Gpu } from '../../../engine/gpu/gpu.js';
import { Uniforms } from '../../../engine/gpu/uniforms.js';
import type { Vec3 } from '../../../engine/math/types.js';
import { type GroundTextures, pagesOf } from '../ground/ground-textures.js';
import { Benders } from './benders.js';
import { BLADE_SHADERS } from './blades.js';
import { GrassTiles } from './grass-tiles.js';
import {
  BLADE_LEVELS,
  budgetFor,
  GRASS,
  GRASS_BUDGETS,
  type GrassBudget,
  latticeSideOf,
  RANKS,
  rangeOf,
  TUFT_BYTES,
} from './layout.js';
import { sowShader } from './sow.js';

/** The wind, in metres a second, that leans a blade by about its height. */
const FLATTENING_WIND = 9;
const NO_VERTICES = Uint32Array.of(0, 1, 0, 0);
const NO_TILE = new Float32Array(GRASS_TILE_WORDS);
const REPEAT: GPUSamplerDescriptor = {
  addressModeU: 'repeat',
  addressModeV: 'repeat',
  magFilter: 'linear',
  minFilter: 'linear',
  mipmapFilter: 'linear',
};

/** How many tufts each level of blade can have: those of every lattice within its distance, however the camera is turned. */
function roomOf({ spacing, near }: GrassBudget): number[] {
  return BLADE_LEVELS.map(({ within }) => {
    const inRanks = Array.from(
      { length: RANKS },
      (_, rank) => Math.PI * ((near * Math.min(within / 2 ** rank, 1)) / spacing + 2) ** 2,
    );
    return Math.ceil(inRanks.reduce((sum, count) => sum + count));
  });
}

/** A biome's grass and flowers, which are sown on the GPU in each frame. */
export class Grass {
  readonly tiles: GrassTiles;
  readonly #world: World;
  readonly #art: GroundArt;
  readonly #benders = new Benders();
  /** What each camera's window of tiles holds. */
  readonly #uploaded = new WeakMap<GPUBuffer, (Float32Array | undefined)[]>();
  #inputs!: BiomeInputs;
  #wind = [0, 0, 0, 0];
  #drift = [0, 0, 0, 0];

  constructor(world: World, art: GroundArt) {
    this.#world = world;
    this.#art = art;
    this.tiles = new GrassTiles(world.resource(Ground));
  }

  update(inputs: BiomeInputs, cameras: readonly Vec3[], seconds: number): void {
    const world = this.#world;
    const { direction, speed, gustiness } = windOf(world);
    this.#inputs = inputs;
    this.#wind = [...direction, speed / FLATTENING_WIND, gustiness];
    const [x, z] = this.#drift.map((metres) => metres % SURFACE_TILE_METRES);
    this.#drift = [x + direction[0] * speed * seconds, z + direction[1] * speed * seconds, x, z];
    this.#benders.update(world, cameras, seconds);
    this.tiles.update(
      inputs,
      cameras,
      rangeOf(GRASS_BUDGETS[world.resource(RenderSettings).quality] ?? GRASS_BUDGETS.medium),
    );
  }

  passOn(gpu: Gpu, ground: GroundTextures): RenderPass {
    const sow = sowShader(pagesOf(this.#art));
    const uniforms = new Uniforms(gpu, GRASS).set(this.#kinds());
    const draws = BLADE_LEVELS.map(() =>
      gpu.buffer('grass draw', NO_VERTICES.byteLength, BUFFER.storage | BUFFER.indirect | BUFFER.copySource),
    );
    const [nearDraw, middleDraw, farDraw] = draws;
    const run = (frame: RenderFrame): void => {
      const budget = budgetFor(frame.settings.quality, frame.height);
      const lawn = this.#lawnOf(frame, rangeOf(budget));
      if (!lawn) return;
      const [room, side] = [roomOf(budget), latticeSideOf(budget)];
      const tufts = frame.storage('grass tufts', TUFT_BYTES * room.reduce((sum, count) => sum + count));
      const grass = uniforms.set({ ...budget, ...this.#around(frame.origin, budget), room, side }).upload();
      for (const draw of draws) gpu.write(draw, 0, NO_VERTICES);
      const resources = {
        ...ground.cover,
        repeatSampler: gpu.sampler(REPEAT),
        grass,
        lawn,
        tufts,
        nearDraw,
        middleDraw,
        farDraw,
      };
      frame.compute(sow, resources, { workgroups: [side / 8, side / 8, RANKS] });
      for (const [level, shader] of BLADE_SHADERS.entries())
        frame.draw(shader, { grass, tufts }, { into: 'gbuffer', indirect: draws[level] });
    };
    const dispose = (): void => {
      for (const buffer of [uniforms.buffer, ...draws]) gpu.free(buffer);
    };
    return { name: 'grass', phase: 'gbuffer', after: ['instances'], run, dispose };
  }

  #kinds() {
    const kinds = Object.values(this.#inputs.settings.grass);
    const bitsOf = (names: readonly string[]): number =>
      this.#art.layers.reduce((bits, { name }, at) => bits | (Number(names.includes(name)) << at), 0);
    return {
      kindCount: kinds.length,
      kinds: kinds.flatMap(({ height, cover, on }) => [...height, cover, bitsOf(on)]),
      looks: kinds.flatMap(({ form = 'blades', color = form === 'blades' ? [-1, -1, -1] : [0.8, 0.8, 0.75] }) => [
        ...color,
        GRASS_FORMS.indexOf(form),
      ]),
    };
  }

  #around(origin: Vec3, { spacing }: GrassBudget) {
    const cell = origin.map((metres) => Math.floor(metres / spacing));
    const prints = this.#benders.nearest(origin);
    return {
      cell,
      corner: [cell[0] * spacing - origin[0], cell[2] * spacing - origin[2]],
      wind: this.#wind,
      drift: this.#drift,
      benderCount: prints.length,
      benders: prints.flatMap(({ foot, radius }) => [...foot.map((metres, axis) => metres - origin[axis]), radius]),
      presses: prints.flatMap(({ press }) => [press, 0, 0, 0]),
    };
  }

  /** Brings a camera's window of tiles up to date. Undefined if it holds none. */
  #lawnOf(frame: RenderFrame, range: number): GPUBuffer | undefined {
    const [x, , z] = frame.origin;
    const lawn = frame.storage('grass tiles', NO_TILE.byteLength * GRASS_WINDOW_TILES ** 2);
    const uploaded = this.#uploaded.get(lawn) ?? [];
    this.#uploaded.set(lawn, uploaded);
    const [left, right, top, bottom] = [x - range, x + range, z - range, z + range].map((metres) =>
      Math.floor(metres / GRASS_TILE_METRES),
    );
    let isEmpty = true;
    for (let down = Math.max(top, 0); down <= bottom; down++) {
      for (let across = Math.max(left, 0); across <= right; across++) {
        const words = this.tiles.wordsOf(across, down);
        const slot = (down % GRASS_WINDOW_TILES) * GRASS_WINDOW_TILES + (across % GRASS_WINDOW_TILES);
        isEmpty &&= !words;
        if (uploaded[slot] !== (words ?? NO_TILE)) frame.gpu.write(lawn, slot * NO_TILE.byteLength, words ?? NO_TILE);
        uploaded[slot] = words ?? NO_TILE;
      }
    }
    return isEmpty ? undefined : lawn;
  }
}
