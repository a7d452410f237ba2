// A layer's pattern or maps, as the two images that its shader reads, with their mip levels.
import { readBytes } from '#platform/engine/io/read';
import { clamp, mix } from '../../engine/math/scalar.js';
import type { Vec3 } from '../../engine/math/types.js';
import { decodePlainImage } from '../formats/images/decode-plain-image.js';
import type { Pixels } from '../geometry/material.js';
import {
  type Layer,
  layerOf,
  noiseLayer,
  packLayers,
  sideOf,
  signedByte,
  slopesOf,
} from '../materials/images/layers.js';
import { FRAYING_TEXELS, MEAN_CODE, STEEPEST_BUMP } from './layout.js';
import { PATTERN_PAINTERS, type PaintedPattern } from './patterns.js';
import { PATTERN_TEXELS } from './relief.js';
import type { GroundMaps } from './schema.js';

/** Each list runs from the finest level to one texel. */
export interface LayerImages {
  /** The square root of its colour as a multiple of the mean, and its height. */
  readonly colors: readonly Pixels[];
  /** Its slope across and down, its roughness as a multiple of the mean, and the square root of its brightness. */
  readonly shapes: readonly Pixels[];
  /** The means, where they come from an artist's maps. */
  readonly color?: Vec3;
  readonly roughness?: number;
}

interface Channels {
  readonly colors: readonly Layer[];
  readonly heights: Layer;
  readonly slopes: readonly Layer[];
  readonly roughness: Layer;
}

const LARGEST_TEXELS = 1024;
/** A texel is shaded by those up to this far away that stand above it, and by at most this share. */
const CAVITY = { texels: 4, darkest: 0.55, perTexelOfDepth: 0.16 };
/** The relief of an artist's height map that has no normal map, as a share of its width. */
const HEIGHT_SHARE = 0.015;

const meanOf = (layer: Layer): number => layer.reduce((sum, value) => sum + value, 0) / layer.length;
const brightnessOf = ([red, green, blue]: readonly Layer[]): Layer =>
  red.map((value, texel) => (value + green[texel] + blue[texel]) / 3);

function halved({ width, data }: Pixels): Pixels {
  const side = width / 2;
  const half = new Uint8Array(4 * side * side).map((_, at) => {
    const first = 8 * (Math.floor(at / (4 * side)) * width + ((at >> 2) % side)) + (at & 3);
    return (
      (data[first] + data[first + 4] + data[first + 4 * width] + data[first + 4 * width + 4] + 1 + ((at >> 2) % 2)) >> 2
    );
  });
  return { width: side, height: side, data: half };
}

const withMipmaps = (image: Pixels): Pixels[] => (image.width === 1 ? [image] : [image, ...withMipmaps(halved(image))]);

/** About its mean, with two standard deviations as 1, so that any two layers can be weighed against each other. */
function standardised(heights: Layer): Layer {
  const mean = meanOf(heights);
  const spread = 2 * Math.sqrt(meanOf(heights.map((height) => (height - mean) ** 2))) || 1;
  return heights.map((height) => (height - mean) / spread);
}

function imagesOf({ colors, heights, slopes, roughness }: Channels): LayerImages {
  const side = sideOf(heights);
  const ratios = (layer: Layer): Layer => {
    const mean = meanOf(layer);
    return layer.map((value) => (mean > 0 ? value / mean : 1));
  };
  const codes = (layer: Layer): Layer => layer.map((ratio) => Math.min(255, MEAN_CODE * ratio + 0.5));
  const roots = (layer: Layer): Layer => codes(ratios(layer.map((value) => Math.sqrt(Math.max(value, 0)))));
  const pack = (channels: readonly Layer[]): Pixels[] =>
    withMipmaps({
      width: side,
      height: side,
      data: new Uint8Array(4 * side * side).map((_, at) => channels[at & 3][at >> 2]),
    });
  const bumps = slopes.map((layer) => layer.map((slope) => signedByte(slope / STEEPEST_BUMP)));
  return {
    colors: pack([...colors.map(roots), standardised(heights).map(signedByte)]),
    shapes: pack([...bumps, codes(ratios(roughness)), roots(brightnessOf(colors))]),
  };
}

/** The share of the light that reaches each texel past its neighbours. */
function opennessOf(heights: Layer): Layer {
  const side = sideOf(heights);
  const last = side - 1;
  return heights.map((height, texel) => {
    let depth = 0;
    for (const step of [-CAVITY.texels, -CAVITY.texels / 2, CAVITY.texels / 2, CAVITY.texels]) {
      depth += Math.max(heights[(texel & ~last) | ((texel + step) & last)] - height, 0);
      depth += Math.max(heights[(texel + step * side) & (heights.length - 1)] - height, 0);
    }
    return 1 - Math.min(CAVITY.darkest, CAVITY.perTexelOfDepth * Math.max(depth / 4 - 0.5, 0));
  });
}

export function paintPattern(pattern: PaintedPattern): LayerImages {
  const { heights, colors } = PATTERN_PAINTERS[pattern]();
  const openness = opennessOf(heights);
  return imagesOf({
    colors: [0, 1, 2].map((channel) => openness.map((open, texel) => open * colors[3 * texel + channel])),
    heights,
    slopes: slopesOf(heights, 1),
    roughness: openness.map((open) => 1.2 - 0.2 * open),
  });
}

/** One channel of an image at another size, from 0 to 1. It repeats, and is averaged where it shrinks. */
function channelOf({ width, height, data }: Pixels, channel: number, side: number): Layer {
  const taps = Math.ceil(Math.max(width, height) / side);
  const codeAt = (x: number, y: number): number =>
    data[4 * (((y + height) % height) * width + ((x + width) % width)) + channel];
  return layerOf(side, (texel) => {
    let sum = 0;
    for (let tap = 0; tap < taps * taps; tap++) {
      const x = (((texel % side) + ((tap % taps) + 0.5) / taps) * width) / side - 0.5;
      const y = ((Math.floor(texel / side) + (Math.floor(tap / taps) + 0.5) / taps) * height) / side - 0.5;
      const left = Math.floor(x);
      const top = Math.floor(y);
      sum += mix(
        mix(codeAt(left, top), codeAt(left + 1, top), x - left),
        mix(codeAt(left, top + 1), codeAt(left + 1, top + 1), x - left),
        y - top,
      );
    }
    return sum / (255 * taps * taps);
  });
}

const linearOf = (code: number): number => (code < 0.04045 ? code / 12.92 : ((code + 0.055) / 1.055) ** 2.4);

function slopesOfNormals(image: Pixels, side: number): Layer[] {
  const [right, up, out] = [0, 1, 2].map((channel) => channelOf(image, channel, side).map((code) => 2 * code - 1));
  const slopes = [
    right.map((part, texel) => -part / Math.max(out[texel], 0.1)),
    up.map((part, texel) => part / Math.max(out[texel], 0.1)),
  ];
  // What repeats cannot climb, so any mean slope is the map's own bias.
  return slopes.map((layer) => {
    const bias = meanOf(layer);
    return layer.map((slope) => slope - bias);
  });
}

/** It rejects with the name of a file that is refused. */
export async function loadMaps(maps: GroundMaps): Promise<LayerImages> {
  const load = async (location: string): Promise<Pixels> => decodePlainImage(await readBytes(location), location);
  const [color, normal, rough, height] = await Promise.all(
    [maps.color, maps.normal, maps.roughness, maps.height].map((file) => (file ? load(file) : undefined)),
  );
  const image = color as Pixels;
  const side = Math.max(image.width, image.height) > PATTERN_TEXELS ? LARGEST_TEXELS : PATTERN_TEXELS;
  const colors = [0, 1, 2].map((channel) => channelOf(image, channel, side).map(linearOf));
  const heights = height ? channelOf(height, 0, side) : brightnessOf(colors);
  const slopes = normal ? slopesOfNormals(normal, side) : slopesOf(heights, height ? HEIGHT_SHARE * side : 0);
  const roughness = rough ? channelOf(rough, 1, side) : layerOf(side, () => 1);
  const [red, green, blue] = colors.map((layer) => clamp(meanOf(layer), 0, 1));
  return {
    ...imagesOf({ colors, heights, slopes, roughness }),
    color: [red, green, blue],
    roughness: rough && meanOf(roughness),
  };
}

/** Four unrelated noises, which fray the layers' edges. */
export function paintFraying(): Pixels[] {
  const noise = (seed: number): Layer =>
    noiseLayer({ seed, size: FRAYING_TEXELS, cells: [9, 9] }, 5, 0.68).map((value) => 0.85 * value);
  return withMipmaps(packLayers([noise(101), noise(102), noise(103), noise(104)]));
}
