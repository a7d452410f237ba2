import * as v from 'valibot';
import { ScarpError } from '../../../engine/errors.js';
import { ROCK_KINDS } from '../../materials/kinds.js';
import { STACK_STYLES, type StackStyle, stackStyleSchema } from '../stack/index.js';
import { BEDDING_FIELDS, between, oneOf, section } from './fields.js';

/** The built-in styles. */
export const CLIFF_STYLE_NAMES = ['sandstone', 'granite', 'basalt'] as const;
/** The name of a built-in style. */
export type CliffStyleName = (typeof CLIFF_STYLE_NAMES)[number];

export const DEFAULT_STYLE: CliffStyleName = 'sandstone';

export const MESH_METHODS = ['tile', 'strata', 'displace'] as const;

/** Every value of a style's `method`. */
export const CLIFF_METHODS = [
  ...MESH_METHODS,
  'stack',
  ...MESH_METHODS.map((method) => `${method}+stack` as const),
] as const;
/** How a cliff is built: with a mesh, with stacked rocks, or with both. */
export type CliffMethod = (typeof CLIFF_METHODS)[number];

const metres = between(0.0001, 100_000);
const location = v.pipe(v.string('must be a name, a path or a URL'), v.nonEmpty('must not be empty'));

/** A bare word can only be meant as a built-in name. */
export const isBareWord = (text: string): boolean => /^[\w-]*$/.test(text);
const nameOrLocation = v.pipe(
  location,
  v.check(
    (text) => isStyleName(text) || !isBareWord(text),
    `must be a file, or one of ${CLIFF_STYLE_NAMES.join(', ')}`,
  ),
);

const STRATA_FIELDS = {
  ...BEDDING_FIELDS,
  /** The thickness of a middling bed, as a multiple of the depth. */
  bedThickness: between(0.5, 16),
  /** The width of a middling block, as a multiple of the depth. */
  blockWidth: between(0.5, 32),
  /** From 0, where a bed stands out as one ledge, to 1, where each block goes its own way. */
  disorder: between(0, 1),
};

/** The part of a cliff style that directs `strata`. */
export type StrataStyle = v.InferOutput<v.StrictObjectSchema<typeof STRATA_FIELDS, undefined>>;

const FIELDS = {
  method: oneOf(CLIFF_METHODS),
  /** Ground at least this steep, in degrees, is a cliff. 0 covers everything. */
  minSlope: between(0, 90),
  /** How far the relief stands out, in metres. */
  depth: metres,
  /** The width of one repeat of the tile or the map, in metres. */
  tileSize: metres,
  seed: v.pipe(v.number('must be a whole number'), v.safeInteger('must be a whole number')),
  /** A built-in style's name, or a glb, glTF or OBJ file. */
  tile: nameOrLocation,
  /** A built-in style's name, or a grey image in which white stands out. */
  map: nameOrLocation,
  /** `displace` makes no edge longer than the tile size divided by this. */
  subdivisions: between(1, 1024),
  /** Model files. With none, the built-in set named by `stack.set` is used. */
  rocks: v.array(location, 'must be a list of paths or URLs'),
  /** An image over the whole terrain. Cliffs grow only where it is white. */
  mask: v.optional(location),
  /** An image over the whole terrain. Where it is white there is a cliff, whatever the slope. */
  include: v.optional(location),
  /** An image over the whole terrain. Where it is white there is no cliff. */
  exclude: v.optional(location),
  /** The rock material of whatever brings no material of its own. */
  material: oneOf(ROCK_KINDS),
};

/** Every setting of a style, with its art still given by name. */
export interface CliffSettings extends v.InferOutput<v.StrictObjectSchema<typeof FIELDS, undefined>> {
  strata: StrataStyle;
  stack: StackStyle;
}

type Overrides = Omit<CliffSettings, 'rocks' | 'strata' | 'stack'> & {
  rocks: readonly string[];
  strata: Partial<StrataStyle>;
  stack: Partial<StackStyle>;
};

/** A style as people write it. `style` names the built-in style or the file that gives whatever is absent or null. */
export type CliffStyleSpec = { readonly style?: string | URL | null } & {
  readonly [Name in keyof Overrides]?: Overrides[Name] | null;
};

function builtIn(name: CliffStyleName, tileSize: number, strata: Omit<StrataStyle, 'dip' | 'strike'>): CliffSettings {
  const stack = STACK_STYLES[name];
  const art = { tile: name, map: name, subdivisions: 28, rocks: [], material: name };
  const bedding = { dip: stack.dip, strike: stack.strike };
  return {
    method: 'tile+stack',
    minSlope: 42,
    depth: 2.5,
    tileSize,
    seed: 1,
    ...art,
    stack,
    strata: { ...bedding, ...strata },
  };
}

export const BUILT_IN_SETTINGS: Readonly<Record<CliffStyleName, CliffSettings>> = {
  sandstone: builtIn('sandstone', 60, { bedThickness: 1.4, blockWidth: 4.5, disorder: 0.25 }),
  granite: builtIn('granite', 60, { bedThickness: 3.5, blockWidth: 3.5, disorder: 0.8 }),
  basalt: builtIn('basalt', 45, { bedThickness: 5, blockWidth: 1.5, disorder: 0.5 }),
};

export function isStyleName(name: unknown): name is CliffStyleName {
  return CLIFF_STYLE_NAMES.includes(name as CliffStyleName);
}

function describe(issue: v.BaseIssue<unknown>): string {
  const path = v.getDotPath(issue);
  if (issue.expected === 'never') return `there is no setting "${path}"`;
  if (issue.message.startsWith('must')) return `"${path}" ${issue.message}, not ${issue.received}`;
  return `"${path}" is wrong (${issue.message})`;
}

/** Validates overrides and lays them over `base`. `source` names where they came from, for messages. */
export function overrideSettings(base: CliffSettings, overrides: object, source: string): CliffSettings {
  const schema = v.strictObject({
    ...v.partial(v.strictObject(FIELDS)).entries,
    strata: section(STRATA_FIELDS, base.strata),
    stack: stackStyleSchema(base.stack),
  });
  const given = Object.entries(overrides).filter(([, value]) => value !== null && value !== undefined);
  const result = v.safeParse(schema, Object.fromEntries(given));
  if (!result.success) throw new ScarpError('bad-input', `${source}: ${result.issues.map(describe).join('; ')}.`);
  return { ...base, ...result.output };
}
