// What a biome file may say. Each section that places things is a record by name, whose entries have a `where`.
import { type Check, refusal } from '../../engine/check/check.js';
import { is } from '../../engine/check/is.js';
import { unknownKey } from '../../engine/check/spelling.js';
import { ScarpError } from '../../engine/errors.js';
import type { Vec2, Vec3 } from '../../engine/math/types.js';
import { type EdgeSettings, isEdges } from '../edges/layout.js';
import { badFile } from '../formats/refusals.js';
import {
  faultOfGround,
  type GrassSettings,
  type GroundLayerSettings,
  isGrass,
  isGroundLayer,
  LOOK_OF_LAYER,
} from '../ground/schema.js';
import { ROCK_KINDS, type RockKind } from '../materials/kinds.js';
import { PLANT_FORMS, type PlantForm } from '../plants/forms.js';
import { LAND_CHECKS, type LandSettings } from '../terrain/shaping/plans.js';
import { type BiomeWeather, isBiomeWeather } from '../weather/kinds.js';
import { isRule, type Rule, rulesIn } from './rule.js';

/** One kind of plant, and where it grows. */
export interface PlantSettings {
  /** A generated plant. */
  readonly form?: PlantForm;
  /** A glTF or OBJ file, in place of a form. It stands on its origin. */
  readonly model?: string;
  /** Of the smallest and the tallest, in metres. One that reaches 3 m is a tree, and any other is undergrowth. */
  readonly height: Vec2;
  /** Plants to a hectare, where its rule's weight is 1. */
  readonly density: number;
  /** Default: everywhere. */
  readonly where?: Rule;
  /** Linear. It multiplies the colour of the leaves. Default: white. */
  readonly tint?: Vec3;
  /** Plants to a hectare of the cliffs' ledges, wherever this rule allows. Default: none. */
  readonly ledges?: { readonly density: number; readonly where?: Rule };
}

/** One kind of boulder or outcrop, and where it lies. */
export interface BoulderSettings {
  /** The lengths of the smallest and the largest, in metres. Few are large. */
  readonly size: Vec2;
  /** Boulders to a hectare, where its rule's weight is 1. */
  readonly density: number;
  /** Default: everywhere. */
  readonly where?: Rule;
  /** It multiplies their height: under 1 for slabs, and above for tors. Default: 1. */
  readonly stretch?: number;
}

/** Every setting of a biome, with its files still given by name. */
export interface BiomeSettings extends LandSettings {
  readonly seed: number;
  /** The heights, in metres, that `aboveTreeLine` and `aboveSnowLine` are measured from. */
  readonly treeLine: number;
  readonly snowLine: number;
  /** What its boulders are made of, and the cliff style that suits it. */
  readonly rock: RockKind;
  /** The sky that a heightmap is given when it is opened with it. */
  readonly weather: BiomeWeather;
  /** PNG or JPEG files by name. Each is stretched over the whole terrain, with its top row to the north. */
  readonly images: Readonly<Record<string, string>>;
  /** Rules by name, for other rules to share. */
  readonly zones: Readonly<Record<string, Rule>>;
  readonly plants: Readonly<Record<string, PlantSettings>>;
  readonly boulders: Readonly<Record<string, BoulderSettings>>;
  /** What the ground is made of. With no layers, it keeps the terrain's own material. */
  readonly ground: Readonly<Record<string, GroundLayerSettings>>;
  readonly grass: Readonly<Record<string, GrassSettings>>;
  /** The land beyond the map's rim and in its voids. */
  readonly edges: EdgeSettings | false;
}

/** A biome as people write it. `biome` names the built-in one or the file that gives whatever is absent. */
export interface BiomeSpec
  extends Partial<
    Pick<BiomeSettings, 'seed' | 'treeLine' | 'snowLine' | 'rock' | 'edges' | 'weather' | keyof LandSettings>
  > {
  readonly biome?: string;
  readonly images?: Readonly<Record<string, string | null>>;
  readonly zones?: Readonly<Record<string, Rule | null>>;
  /** An entry changes the base's plant of that name, and null removes it. */
  readonly plants?: Readonly<Record<string, Partial<PlantSettings> | null>>;
  readonly boulders?: Readonly<Record<string, Partial<BoulderSettings> | null>>;
  readonly ground?: Readonly<Record<string, GroundLayerSettings | null>>;
  readonly grass?: Readonly<Record<string, Partial<GrassSettings> | null>>;
}

/** What a biome that names no base starts from. */
export const BARE_BIOME: BiomeSettings = {
  seed: 1,
  treeLine: 2000,
  snowLine: 2800,
  rock: 'granite',
  erosion: false,
  streams: false,
  lakes: false,
  edges: false,
  weather: {},
  images: {},
  zones: {},
  plants: {},
  boulders: {},
  ground: {},
  grass: {},
};

/** The sections whose entries are changed field by field, and have rules. */
const PLACED = ['plants', 'boulders', 'ground', 'grass'] as const;
/** The sections whose entries are replaced whole. */
const NAMED = ['images', 'zones'] as const;

export const MOST_PLANT_KINDS = 32;
const MOST_DENSITY = 10_000;
const PLANT_METRES = { min: 0.05, max: 120 };
const BOULDER_METRES = { min: 0.5, max: 40 };

const location = is.where('a path or a URL', (text) => typeof text === 'string' && text !== '');
const density = is.number({ min: 0, max: MOST_DENSITY });

function isSizes(metres: { min: number; max: number }, largest: string): Check {
  const isPair = is.vector(2, metres);
  return is.where(`[smallest, ${largest}], as ${isPair.expects}`, (given) => {
    return isPair.accepts(given) && (given as Vec2)[0] <= (given as Vec2)[1];
  });
}

const isBoulder = is.object<BoulderSettings>(
  { size: isSizes(BOULDER_METRES, 'largest'), density, where: isRule, stretch: is.number({ min: 0.2, max: 5 }) },
  { required: ['size', 'density'] },
);

const isPlant = is.object<PlantSettings>(
  {
    form: is.choice(PLANT_FORMS),
    model: location,
    height: isSizes(PLANT_METRES, 'tallest'),
    density,
    where: isRule,
    tint: is.vector(3, { min: 0, max: 8 }),
    ledges: is.object({ density, where: isRule }, { required: ['density'] }),
  },
  { required: ['height', 'density'] },
);

const SETTINGS = is.object<BiomeSettings>({
  seed: is.integer(),
  treeLine: is.number(),
  snowLine: is.number(),
  rock: is.choice(ROCK_KINDS),
  ...LAND_CHECKS,
  edges: isEdges,
  weather: isBiomeWeather,
  images: is.record(location),
  zones: is.record(isRule),
  plants: is.record(isPlant),
  boulders: is.record(isBoulder),
  ground: is.record(isGroundLayer),
  grass: is.record(isGrass),
});

type Entries = Readonly<Record<string, unknown>>;

const isEntries = (value: unknown): value is Entries => is.record(is.anything).accepts(value);
const withoutNulls = (entries: Entries): Entries =>
  Object.fromEntries(Object.entries(entries).filter(([, value]) => value !== null && value !== undefined));

function changedEntry(base: unknown, given: unknown): unknown {
  if (!isEntries(base) || !isEntries(given)) return given;
  const replacesShape = 'form' in given || 'model' in given;
  const shape = replacesShape && { form: null, model: null };
  // An artist's images bring their own colour and size.
  const look = given.maps ? LOOK_OF_LAYER : given.pattern ? { maps: null } : {};
  return withoutNulls({ ...base, ...shape, ...look, ...given });
}

/** Lays a spec over its base, and checks the result. `source` names where it came from, for messages. */
export function overrideBiome(base: BiomeSettings, spec: object, source: string): BiomeSettings {
  const given = withoutNulls(structuredClone(spec) as Entries);
  const merged: Record<string, unknown> = { ...base, ...given };
  for (const section of [...NAMED, ...PLACED]) {
    const entries = given[section];
    if (!isEntries(entries)) continue;
    const known: Entries = base[section];
    const stray = Object.keys(entries).find((name) => entries[name] === null && !Object.hasOwn(known, name));
    if (stray)
      throw badFile(source, `there is nothing to remove: ${unknownKey(`biome.${section}`, stray, Object.keys(known))}`);
    const isPlaced = (PLACED as readonly string[]).includes(section);
    const changes = Object.entries(entries).map(([name, to]) => [name, isPlaced ? changedEntry(known[name], to) : to]);
    merged[section] = withoutNulls({ ...known, ...Object.fromEntries(changes) });
  }
  const settings = merged as unknown as BiomeSettings;
  const fault = SETTINGS.accepts(merged)
    ? (faultOf(settings) ?? faultOfGround(settings))
    : refusal('biome', merged, SETTINGS);
  if (fault) throw badFile(source, fault);
  return settings;
}

function faultOf(settings: BiomeSettings): string | undefined {
  const plants = Object.entries(settings.plants);
  if (plants.length > MOST_PLANT_KINDS) return `a biome has at most ${MOST_PLANT_KINDS} plants, not ${plants.length}.`;
  const [shapeless] = plants.find(([, { form, model }]) => !form === !model) ?? [];
  if (shapeless) return `biome.plants.${shapeless} needs either a form or a model.`;
  const [layers, bed] = [Object.keys(settings.ground), settings.streams ? settings.streams.layer : null];
  if (bed && layers.length > 0 && !layers.includes(bed))
    return `biome.streams.layer names a layer: ${unknownKey('biome.ground', bed, layers)}`;
  const rules = [
    ...Object.entries(settings.zones).map(([name, rule]) => ({ path: `zones.${name}`, rule })),
    ...PLACED.flatMap((section) =>
      Object.entries(settings[section]).map(([name, { where = {} }]) => ({ path: `${section}.${name}`, rule: where })),
    ),
    ...plants.map(([name, { ledges }]) => ({ path: `plants.${name}.ledges`, rule: ledges?.where ?? {} })),
  ];
  return rules.map(({ path, rule }) => faultOfNames(settings, rule, `biome.${path}`, [])).find(Boolean);
}

function faultOfNames(
  settings: BiomeSettings,
  rule: Rule,
  path: string,
  within: readonly string[],
): string | undefined {
  const { images, zones } = settings;
  for (const { image, zone } of rulesIn(rule)) {
    if (image && !Object.hasOwn(images, image.name))
      return `${path} reads an image: ${unknownKey('biome.images', image.name, Object.keys(images))}`;
    if (zone === undefined) continue;
    if (!Object.hasOwn(zones, zone))
      return `${path} reads a zone: ${unknownKey('biome.zones', zone, Object.keys(zones))}`;
    if (within.includes(zone)) return `the zone "${zone}" reads itself.`;
    const fault = faultOfNames(settings, zones[zone], `biome.zones.${zone}`, [...within, zone]);
    if (fault) return fault;
  }
  return undefined;
}

/** Throws if a rule from elsewhere names an image or a zone that a biome lacks. */
export function checkNamesIn(settings: BiomeSettings, rule: Rule, caller: string): void {
  const fault = faultOfNames(settings, rule, `${caller}: the rule`, []);
  if (fault) throw new ScarpError('bad-usage', fault);
}
