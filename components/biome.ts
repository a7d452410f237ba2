import type { BiomeInputs } from '../assets/biomes/habitat.js';
import type { BiomeSource } from '../assets/biomes/load.js';
import type { PaintBrush } from '../assets/biomes/paint.js';
import type { Rule } from '../assets/biomes/rule.js';
import { is } from '../engine/check/is.js';
import { defineComponent } from '../engine/ecs/component.js';
import { field } from '../engine/ecs/field.js';
import { defineEvent, defineResource } from '../engine/ecs/keys.js';
import { isLocation } from '../engine/io/checks.js';
import type { Region, Vec2 } from '../engine/math/types.js';
import { Transform } from './transform.js';

const metres = field.nullable(field.number(2000, { unit: 'm' }));
const points = field.object<readonly Vec2[]>([[0, 0]], is.list(is.vector(2), { min: 1 }));

/** Says what grows on the `Terrain`, and where. A world has at most one. A field left null keeps the file's value. */
export const Biome = defineComponent(
  'Biome',
  {
    /** `alpine`, `temperate` or `desert`, a biome file's path or URL, or the settings that such a file would hold. */
    source: field.asset<BiomeSource>('temperate', 'biome', is.anyOf(isLocation, is.record(is.anything))),
    seed: field.nullable(field.number(1, { check: is.integer() })),
    /** The height near which forest ends. */
    treeLine: metres,
    /** The height from which snow lies. */
    snowLine: metres,
  },
  { plugin: 'vegetation' },
);

/** Keeps plants away from a point, a line or an outline. Moving or removing it brings them back. */
export const Clearing = defineComponent(
  'Clearing',
  {
    /** The x and z of each point, in the entity's own space. */
    points,
    /** Whether the points are an outline whose inside is cleared too. */
    filled: field.boolean(false),
    /** Whether undergrowth stays, as in a glade. */
    treesOnly: field.boolean(false),
    /** Whether grass and flowers stay, as in a meadow. They do too with `treesOnly`. */
    keepsGrass: field.boolean(false),
    /** Nothing grows within this of them. */
    radius: field.number(5, { min: 0, unit: 'm' }),
    /** Plants come back over this much more. */
    feather: field.number(3, { min: 0, unit: 'm' }),
  },
  { requires: [Transform] },
);

/** Lays one of the biome's ground layers on a point, a line or an outline, as for a road. Moving or removing it restores the ground. */
export const GroundMark = defineComponent(
  'GroundMark',
  {
    /** A name in the biome's `ground`. */
    layer: field.text('road'),
    /** The x and z of each point, in the entity's own space. */
    points,
    /** Whether the points are an outline whose inside is covered too. */
    filled: field.boolean(false),
    /** It covers all within this of them. */
    radius: field.number(2, { min: 0, unit: 'm' }),
    /** A radius for each point, in place of `radius`. */
    radii: field.nullable(field.object<readonly number[]>([2], is.list(is.number({ min: 0 }), { min: 1 }))),
    /** It fades over this much more. Under 2 m, its edge is crisp at any distance, and it lies over the marks that are not. */
    feather: field.number(0.4, { min: 0, unit: 'm' }),
    /** How deeply wheels have worn a crisp line. */
    ruts: field.number(0, { min: 0, max: 1 }),
  },
  { requires: [Transform] },
);

/** Bends grass away from an entity's position, and leaves a trail. A `CharacterController` or a `NavAgent` does so without it. */
export const GrassBender = defineComponent(
  'GrassBender',
  {
    /** With 0, a character or an agent bends none. */
    radius: field.number(0.4, { min: 0, unit: 'm' }),
  },
  { requires: [Transform] },
);

/** What the `Biomes` resource holds. */
export interface BiomeState {
  /** The world's biome, with its paint, clearings and water. Null while it has none. It is another object after each change. */
  readonly inputs: BiomeInputs | null;
  /** Whether a biome is being loaded. */
  readonly loading: boolean;
  /** Changes the paint of a name, which rules read. That of a ground layer lays it on, over any other. It has a sample every 2 m, and saves hold it. */
  paint(name: string, region: Region, brush: PaintBrush): void;
  /** A rule's weight at a point, from 0 to 1. NaN where there is no ground or no biome, or while they load. */
  weightAt(rule: Rule, x: number, z: number): number;
  /** The name of the ground layer that is on top at a point. Null where `weightAt` gives NaN, or if the biome has no layers. */
  groundAt(x: number, z: number): string | null;
}

/** The world's biome, for whatever follows its rules. */
export const Biomes = defineResource<BiomeState>('Biomes', { providedBy: 'the vegetation() plugin' });

/** `Biomes.inputs` changed within a region. With no region, the biome was loaded, replaced or removed. */
export const BiomeChanged = defineEvent<{ readonly region?: Region }>('BiomeChanged');
