// A square of ground seen from above, which repeats both ways. Things are dropped on it, and the highest shows.
import type { Random } from '../../engine/math/hash.js';
import { mix } from '../../engine/math/scalar.js';
import type { Vec3 } from '../../engine/math/types.js';
import type { Layer } from '../materials/images/layers.js';

export const PATTERN_TEXELS = 512;
const LAST = PATTERN_TEXELS - 1;

export const texelAt = (x: number, y: number): number => (y & LAST) * PATTERN_TEXELS + (x & LAST);

/** Something that lies on the ground. Lengths are in texels. */
export interface Piece {
  readonly x: number;
  readonly y: number;
  /** Radians. */
  readonly turn: number;
  readonly length: number;
  readonly width: number;
  /** The height that it lies at. */
  readonly level: number;
  readonly color: Vec3;
}

const STONE_SIDES = 7;

export class Relief {
  /** In texels. */
  readonly heights: Layer = new Float32Array(PATTERN_TEXELS ** 2);
  /** Linear r, g, b. Only their ratios to their means matter. */
  readonly colors = new Float32Array(3 * PATTERN_TEXELS ** 2);

  constructor(heightAt: (texel: number) => number, colorAt: (texel: number) => Vec3) {
    for (let texel = 0; texel < this.heights.length; texel++) {
      this.heights[texel] = heightAt(texel);
      this.colors.set(colorAt(texel), 3 * texel);
    }
  }

  /** A blade or a needle, which curves by `bend` radians and climbs by `rise` along its length, and pales towards its tip. */
  strand({ x, y, turn, length, width, level, color }: Piece, bend: number, rise: number): void {
    let [atX, atY] = [x, y];
    const steps = Math.ceil(1.5 * length);
    for (let step = 0; step <= steps; step++) {
      const share = step / steps;
      const [cosine, sine] = [Math.cos(turn + bend * share), Math.sin(turn + bend * share)];
      atX += (cosine * length) / steps;
      atY += (sine * length) / steps;
      const half = 0.5 * width * (1 - 0.6 * share * share);
      for (let aside = -half; aside <= half; aside += 0.7) {
        const texel = texelAt(Math.round(atX - sine * aside), Math.round(atY + cosine * aside));
        this.#lay(texel, level + rise * share + half - Math.abs(aside), color, 0.85 + 0.3 * share);
      }
    }
  }

  /** A pointed leaf, folded a little along its rib. */
  leaf(piece: Piece, tilt: number): void {
    this.#within(piece, (texel, along, across) => {
      const margin = (1 - along * along) * (1 - 0.3 * along) - Math.abs(across);
      if (margin <= 0) return;
      const height = piece.level + 0.12 * piece.width * (Math.abs(across) + tilt * along + along * along);
      this.#lay(texel, height, piece.color, Math.abs(across) < 0.1 || margin < 0.15 ? 0.8 : 1);
    });
  }

  /** A stone, as the space under several planes. `roundness` runs from freshly broken, at 0, to worn. */
  stone(piece: Piece, random: Random, roundness: number, grain: Layer): void {
    const sides = Array.from({ length: STONE_SIDES }, (_, side) => {
      const turn = (2 * Math.PI * (side + 0.8 * random())) / STONE_SIDES;
      return { x: Math.cos(turn), y: Math.sin(turn), reach: mix(0.6, 0.9, random()), steepness: mix(1.2, 4, random()) };
    });
    const [tiltAlong, tiltAcross] = [0.8 * (random() - 0.5), 0.8 * (random() - 0.5)];
    this.#within(piece, (texel, along, across) => {
      let broken = 0.55 + tiltAlong * along + tiltAcross * across;
      for (const side of sides)
        broken = Math.min(broken, side.steepness * (side.reach - side.x * along - side.y * across));
      const dome = 0.8 - along * along - across * across;
      const height = mix(broken, 0.7 * Math.sign(dome) * Math.sqrt(Math.abs(dome)), roundness);
      if (height > 0)
        this.#lay(
          texel,
          piece.level + 0.5 * piece.width * height + 0.25 * grain[texel],
          piece.color,
          1 + 0.16 * grain[texel],
        );
    });
  }

  /** Visits the texels of a piece's box, with their places in it from -1 to 1. */
  #within({ x, y, turn, length, width }: Piece, visit: (texel: number, along: number, across: number) => void): void {
    const [cosine, sine] = [Math.cos(turn), Math.sin(turn)];
    const reach = Math.ceil(0.6 * length);
    for (let down = -reach; down <= reach; down++) {
      for (let right = -reach; right <= reach; right++) {
        const along = (2 * (right * cosine + down * sine)) / length;
        const across = (2 * (down * cosine - right * sine)) / width;
        if (Math.abs(along) < 1 && Math.abs(across) < 1) visit(texelAt((x | 0) + right, (y | 0) + down), along, across);
      }
    }
  }

  #lay(texel: number, height: number, color: Vec3, shade: number): void {
    if (height <= this.heights[texel]) return;
    this.heights[texel] = height;
    for (let channel = 0; channel < 3; channel++) this.colors[3 * texel + channel] = color[channel] * shade;
  }
}
