// The `ground` and `grass` sections of a biome file.
import { is } from '../../engine/check/is.js';
import { unknownKey } from '../../engine/check/spelling.js';
import type { Vec2, Vec3 } from '../../engine/math/types.js';
import { isRule, type Rule } from '../biomes/rule.js';

/** The generated looks of ground. `rock` is that of the cliffs. */
export const GROUND_PATTERNS = [
  'rock',
  'grass',
  'needles',
  'leaves',
  'soil',
  'gravel',
  'scree',
  'sand',
  'cracks',
  'slabs',
  'snow',
] as const;
/** A generated look of ground. */
export type GroundPattern = (typeof GROUND_PATTERNS)[number];

/** An artist's PNG or JPEG files, which repeat both ways. */
export interface GroundMaps {
  /** In sRGB. */
  readonly color: string;
  /** With green up, as in glTF. Default: from the height. */
  readonly normal?: string;
  readonly roughness?: string;
  /** White is high. Where two layers meet, the higher shows. Default: the colour's brightness. */
  readonly height?: string;
}

/** One kind of ground, and where it lies. */
export interface GroundLayerSettings {
  readonly pattern?: GroundPattern;
  /** In place of a pattern. */
  readonly maps?: GroundMaps;
  /** The metres that one repeat covers. Default: the pattern's own, or 3. */
  readonly size?: number;
  /** Its mean colour, linear. Default: that of its pattern or its maps. */
  readonly color?: Vec3;
  /** A second colour, which it takes in broad patches. Default: the same. */
  readonly patchColor?: Vec3;
  /** How much it takes the light and dark of the rock's beds, as debris does. Default: 0. */
  readonly beds?: number;
  /** Its mean roughness. Default: that of its pattern or its maps. */
  readonly roughness?: number;
  /** Default: only where it is painted or marked. The lowest layer lies everywhere. */
  readonly where?: Rule;
  /** It slides off faces steeper than this many degrees. Default: 45, or for rock, 90. */
  readonly steepest?: number;
  /** From 0, where its edge is ragged and sharp, to 1, where it fades. Default: 0.3. */
  readonly softness?: number;
  /** How much it also lies on the tops of cliffs and rocks, as snow and moss do. Default: 0, or for rock, 1. */
  readonly onRock?: number;
  /** A higher one lies on top, and of equal ones, the last. Default: 100, which is over the built-in layers. */
  readonly order?: number;
}

/** The shapes of grass: leaves, stems with flat flowers, and stems with tall heads. */
export const GRASS_FORMS = ['blades', 'daisy', 'spike'] as const;
/** A shape of grass. */
export type GrassForm = (typeof GRASS_FORMS)[number];

/** One kind of grass or flower, and where it grows. */
export interface GrassSettings {
  /** Default: blades. */
  readonly form?: GrassForm;
  /** The names of the ground layers that it grows on. */
  readonly on: readonly string[];
  /** Of the shortest and the tallest, in metres. */
  readonly height: Vec2;
  /** The share of that ground that it takes, where its rule's weight is 1. */
  readonly cover: number;
  /** Linear: of its flowers, or of its blades. Default: that of the ground. */
  readonly color?: Vec3;
  /** Default: everywhere. */
  readonly where?: Rule;
}

export const MOST_GROUND_LAYERS = 24;
export const MOST_GRASS_KINDS = 8;
export const TALLEST_GRASS_METRES = 2;
/** What a layer loses when an artist's maps take the place of its look. */
export const LOOK_OF_LAYER = { pattern: null, size: null, color: null, patchColor: null, beds: null, roughness: null };

const share = is.number({ min: 0, max: 1 });
const color = is.vector(3, { min: 0, max: 1 });
const file = is.where('a path or a URL', (text) => typeof text === 'string' && text !== '');

export const isGroundLayer = is.object<GroundLayerSettings>({
  pattern: is.choice(GROUND_PATTERNS),
  maps: is.object<GroundMaps>({ color: file, normal: file, roughness: file, height: file }, { required: ['color'] }),
  size: is.number({ min: 0.25, max: 64 }),
  color,
  patchColor: color,
  beds: share,
  roughness: share,
  where: isRule,
  steepest: is.number({ min: 0, max: 90 }),
  softness: share,
  onRock: share,
  order: is.number(),
});

export const isGrass = is.object<GrassSettings>(
  {
    form: is.choice(GRASS_FORMS),
    on: is.list(is.string, { min: 1 }),
    height: is.vector(2, { min: 0.01, max: TALLEST_GRASS_METRES }),
    cover: share,
    color,
    where: isRule,
  },
  { required: ['on', 'height', 'cover'] },
);

/** The sections of a biome that are about its ground. */
export interface GroundSections {
  readonly ground: Readonly<Record<string, GroundLayerSettings>>;
  readonly grass: Readonly<Record<string, GrassSettings>>;
}

/** What is wrong between entries that are each of the right form. */
export function faultOfGround({ ground, grass }: GroundSections): string | undefined {
  const [layers, kinds] = [Object.keys(ground), Object.keys(grass)];
  if (layers.length > MOST_GROUND_LAYERS)
    return `a biome has at most ${MOST_GROUND_LAYERS} ground layers, not ${layers.length}.`;
  if (kinds.length > MOST_GRASS_KINDS)
    return `a biome has at most ${MOST_GRASS_KINDS} kinds of grass, not ${kinds.length}.`;
  const lookless = layers.find((name) => !ground[name].pattern === !ground[name].maps);
  if (lookless !== undefined) return `biome.ground.${lookless} needs either a pattern or maps.`;
  for (const [name, { on, height }] of Object.entries(grass)) {
    if (height[0] > height[1]) return `biome.grass.${name}.height is [shortest, tallest], not [${height.join(', ')}].`;
    const absent = on.find((layer) => !layers.includes(layer));
    if (absent !== undefined)
      return `biome.grass.${name} grows on a layer: ${unknownKey('biome.ground', absent, layers)}`;
  }
  return undefined;
}

/** A layer, with the defaults that need no image. */
export interface GroundLayer extends GroundLayerSettings {
  readonly name: string;
  readonly steepest: number;
  readonly softness: number;
  readonly onRock: number;
}

/** From the lowest up. */
export function layersOf({ ground }: Pick<GroundSections, 'ground'>): GroundLayer[] {
  const layers = Object.entries(ground).map(([name, layer]) => {
    const isRock = layer.pattern === 'rock';
    return { name, steepest: isRock ? 90 : 45, softness: 0.3, onRock: Number(isRock), order: 100, ...layer };
  });
  return layers.sort((a, b) => a.order - b.order);
}
