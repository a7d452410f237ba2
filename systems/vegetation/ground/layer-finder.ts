import type { BiomeInputs } from '../../../assets/biomes/habitat.js';
import { GroundCover } from '../../../assets/ground/cover.js';
import { Ground, GroundChanged } from '../../../components/ground.js';
import type { World } from '../../../engine/ecs/world.js';
import { habitatOf } from '../habitat-of.js';

const SQUARE_METRES = 128;
const KEPT_SQUARES = 64;

/** Answers `Biomes.groundAt`. Compiling the rules costs far more than a point does, so it keeps them for the squares last asked about. */
export class LayerFinder {
  readonly #world: World;
  readonly #squares = new Map<number, GroundCover>();
  #inputs: BiomeInputs | undefined;

  constructor(world: World) {
    this.#world = world;
    world.on(GroundChanged, () => this.#squares.clear());
  }

  layerAt(inputs: BiomeInputs, x: number, z: number): string | null {
    const ground = this.#world.resource(Ground);
    if (Number.isNaN(ground.heightAt(x, z))) return null;
    if (inputs !== this.#inputs) this.#squares.clear();
    this.#inputs = inputs;
    const across = Math.floor(x / SQUARE_METRES);
    const down = Math.floor(z / SQUARE_METRES);
    const key = down * 2 ** 24 + across;
    let cover = this.#squares.get(key);
    if (!cover) {
      const [minX, minZ] = [across * SQUARE_METRES, down * SQUARE_METRES];
      const region = { minX, minZ, maxX: minX + SQUARE_METRES, maxZ: minZ + SQUARE_METRES };
      const habitat = habitatOf(ground, inputs, region);
      if (!habitat) return null;
      cover = new GroundCover(habitat, inputs, region);
      if (this.#squares.size === KEPT_SQUARES) this.#squares.delete(this.#squares.keys().next().value as number);
      this.#squares.set(key, cover);
    }
    return cover.layerAt(x, z);
  }
}
