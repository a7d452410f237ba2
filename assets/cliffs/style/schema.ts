import { refusal } from '../../../engine/check/check.js';
import { is } from '../../../engine/check/is.js';
import { ScarpError } from '../../../engine/errors.js';
import { isBareWord } from '../../formats/settings-file.js';
import { ROCK_KINDS, type RockKind } from '../../materials/kinds.js';
import { isStackStyle, STACK_STYLES, type StackStyle } from '../stack/index.js';
import { BEDDING_CHECKS, type Bedding, between } from './fields.js';
import { CLIFF_METHODS, CLIFF_METRES, CLIFF_STYLE_NAMES, type CliffMethod, type CliffStyleName } from './names.js';

export const DEFAULT_STYLE: CliffStyleName = 'sandstone';

/** The part of a cliff style that directs `strata`. */
export interface StrataStyle extends Bedding {
  /** The thickness of a middling bed, as a multiple of the depth. */
  bedThickness: number;
  /** The width of a middling block, as a multiple of the depth. */
  blockWidth: number;
  /** From 0, where a bed stands out as one ledge, to 1, where each block goes its own way. */
  disorder: number;
}

/** Every setting of a style, with its art still given by name. */
export interface CliffSettings {
  method: CliffMethod;
  /** Ground at least this steep, in degrees, is a cliff. 0 covers everything. */
  minSlope: number;
  /** How far the relief stands out, in metres. */
  depth: number;
  /** The width of one repeat of the tile or the map, in metres. */
  tileSize: number;
  seed: number;
  /** A built-in style's name, or a glb, glTF or OBJ file. */
  tile: string;
  /** A built-in style's name, or a grey image in which white stands out. */
  map: string;
  /** `displace` makes no edge longer than the tile size divided by this. */
  subdivisions: number;
  /** Model files. With none, the built-in set named by `stack.set` is used. */
  rocks: string[];
  /** An image over the whole terrain. Cliffs grow only where it is white. */
  mask?: string;
  /** An image over the whole terrain. Where it is white there is a cliff, whatever the slope. */
  include?: string;
  /** An image over the whole terrain. Where it is white there is no cliff. */
  exclude?: string;
  /** The rock material of whatever brings no material of its own. */
  material: RockKind;
  strata: StrataStyle;
  stack: StackStyle;
}

const metres = is.number(CLIFF_METRES);
const location = is.where('a path or a URL', (text) => typeof text === 'string' && text !== '');
const nameOrLocation = is.where(
  `a file, or one of ${CLIFF_STYLE_NAMES.join(', ')}`,
  (text) => isStyleName(text) || (typeof text === 'string' && !isBareWord(text)),
);

const SETTINGS = is.object<CliffSettings>({
  method: is.choice(CLIFF_METHODS),
  minSlope: between(0, 90),
  depth: metres,
  tileSize: metres,
  seed: is.where('a whole number', Number.isSafeInteger),
  tile: nameOrLocation,
  map: nameOrLocation,
  subdivisions: between(1, 1024),
  rocks: is.list(location),
  mask: location,
  include: location,
  exclude: location,
  material: is.choice(ROCK_KINDS),
  strata: is.object<StrataStyle>({
    ...BEDDING_CHECKS,
    bedThickness: between(0.5, 16),
    blockWidth: between(0.5, 32),
    disorder: between(0, 1),
  }),
  stack: isStackStyle,
});

/** The settings that can be given over a style's own. */
export type CliffOverrides = Omit<CliffSettings, 'rocks' | 'strata' | 'stack'> & {
  rocks: readonly string[];
  strata: Partial<StrataStyle>;
  stack: Partial<StackStyle>;
};

/** A style as people write it. `style` names the built-in style or the file that gives whatever is absent or null. */
export type CliffStyleSpec = { readonly style?: string | URL | null } & {
  readonly [Name in keyof CliffOverrides]?: CliffOverrides[Name] | null;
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

function givenIn<Values extends object>(values: Values | undefined): Partial<Values> {
  const given = Object.entries(values ?? {}).filter(([, value]) => value !== null && value !== undefined);
  return Object.fromEntries(given) as Partial<Values>;
}

/** Checks overrides and lays them over `base`. `source` names where they came from, for messages. */
export function overrideSettings(base: CliffSettings, overrides: object, source: string): CliffSettings {
  const given: Partial<CliffSettings> = givenIn(overrides);
  const faults = Object.entries(given)
    .map(([name, value]) => ({ [name]: value }))
    .flatMap((setting) => (SETTINGS.accepts(setting) ? [] : refusal('style', setting, SETTINGS)));
  if (faults.length > 0) throw new ScarpError('bad-input', `${source}: ${faults.join(' ')}`);
  const { strata, stack, ...settings } = structuredClone(given);
  return {
    ...base,
    ...settings,
    strata: { ...base.strata, ...givenIn(strata) },
    stack: { ...base.stack, ...givenIn(stack) },
  };
}
