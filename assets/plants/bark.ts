// Bark and cactus skin. A tile repeats both ways, with u round the stem.
import { hashUnit } from '../../engine/math/hash.js';
import { mix, smoothstep } from '../../engine/math/scalar.js';
import type { Vec3 } from '../../engine/math/types.js';
import { filledTile, type Tile } from './canvas.js';

/** Value noise from 0 to 1, with whole numbers of features across and down a tile. */
function tiledNoise(seed: number, across: number, down: number): (u: number, v: number) => number {
  const values = new Float32Array(across * down).map((_, at) => hashUnit(seed, at));
  return (u, v) => {
    const [x, y] = [(u + 1) * across, (v + 1) * down];
    const [column, row] = [Math.floor(x), Math.floor(y)];
    const [upper, lower] = [(row % down) * across, ((row + 1) % down) * across];
    const [west, east] = [column % across, (column + 1) % across];
    const share = smoothstep(0, 1, x - column);
    const top = mix(values[upper + west], values[upper + east], share);
    return mix(top, mix(values[lower + west], values[lower + east], share), smoothstep(0, 1, y - row));
  };
}

function blend(from: Vec3, to: Vec3, share: number, light: number): Vec3 {
  return [mix(from[0], to[0], share) * light, mix(from[1], to[1], share) * light, mix(from[2], to[2], share) * light];
}

const LICHEN: Vec3 = [0.15, 0.17, 0.11];

/** Plates between cracks. `depth` runs from smooth, at 0, to 1. */
export function furrowedBark(color: Vec3, depth: number, platesDown = 5): Tile {
  const cracks = tiledNoise(1, 22, platesDown);
  const splits = tiledNoise(2, 36, 3 * platesDown);
  const grain = tiledNoise(3, 120, 70);
  const blotches = tiledNoise(4, 5, 6);
  return filledTile((u, v) => {
    const fine = grain(u, v);
    const ridge = smoothstep(0, 0.2, Math.abs(cracks(u + 0.012 * fine, v) - 0.5));
    const flake = smoothstep(0, 0.12, Math.abs(splits(u, v) - 0.5));
    const light = mix(1, (0.3 + 0.85 * ridge) * (0.72 + 0.35 * flake), depth) * (0.75 + 0.5 * fine);
    return blend(color, LICHEN, 0.7 * smoothstep(0.62, 0.85, blotches(u, v) + 0.2 * (fine - 0.5)), light);
  });
}

export function birchBark(): Tile {
  const lenticels = tiledNoise(1, 9, 90);
  const scars = tiledNoise(2, 5, 11);
  const grain = tiledNoise(3, 50, 60);
  return filledTile((u, v) => {
    const fine = grain(u, v);
    const dark = Math.max(
      0.7 * smoothstep(0.72, 0.85, lenticels(u, v)),
      smoothstep(0.74, 0.8, scars(u, v) + 0.2 * (fine - 0.5)),
    );
    return blend([0.56, 0.54, 0.48], [0.035, 0.03, 0.026], dark, 0.85 + 0.25 * fine);
  });
}

const SPINES: Vec3 = [0.42, 0.37, 0.24];

/** Ribs with spines along their crests. */
export function cactusSkin(color: Vec3, ribs: number, depth: number): Tile {
  const blotches = tiledNoise(1, 6, 5);
  return filledTile((u, v) => {
    const rib = Math.floor(u * ribs);
    const aside = Math.abs(2 * (u * ribs - rib) - 1);
    const along = Math.abs(2 * ((v * 2 * ribs + 0.5 * rib) % 1) - 1);
    const spine = 1 - smoothstep(0.12, 0.3, Math.hypot(aside, 0.5 * along));
    return blend(color, SPINES, 0.8 * spine, mix(1.15, 1 - depth, aside * aside) * (0.8 + 0.4 * blotches(u, v)));
  });
}

/** Grey, with stains and lichen. A tint makes it any rock. */
export function stoneFace(): Tile {
  const octaves = [4, 11, 37, 130].map((features, seed) => tiledNoise(seed, features, features));
  const crusts = tiledNoise(9, 19, 17);
  return filledTile((u, v) => {
    const light = octaves.reduce((product, noise) => product * (0.76 + 0.48 * noise(u, v)), 1);
    return blend([0.15, 0.143, 0.13], LICHEN, 0.6 * smoothstep(0.62, 0.72, crusts(u, v) * light), light);
  });
}
