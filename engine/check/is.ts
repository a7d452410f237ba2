import { type Check, refusal } from './check.js';
import { unknownKey } from './spelling.js';

/** The bounds of a number. It must be finite, unless `min` or `max` is itself infinite. */
export interface NumberRange {
  readonly min?: number;
  /** A lower bound that is itself refused, as for a length that must be above 0. */
  readonly above?: number;
  readonly max?: number;
}

/** What `is.object` asks of an object's keys. */
export interface ObjectRules<Key> {
  /** Keys that must be given. Any other may be left out, or be undefined. */
  readonly required?: readonly Key[];
  /** Whether it may have other keys too, as data from elsewhere may. Default: false. */
  readonly open?: boolean;
}

type Keyed = Record<string, unknown>;

const where = (expects: string, accepts: (value: unknown) => boolean): Check => ({ expects, accepts });
const ofType = (expects: string, type: string): Check => where(expects, (value) => typeof value === type);
const partName = (name: string, key: string): string => name + (name.endsWith(')') ? ': ' : '.') + key;

const isList = (value: unknown): value is ArrayLike<unknown> =>
  typeof value === 'object' && typeof (value as Keyed | null)?.length === 'number';
const isKeyed = (value: unknown): value is Keyed =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Promise);

function describeRange({ min = -Infinity, above, max = Infinity }: NumberRange): string {
  if (above !== undefined) return ` above ${above}${max < Infinity ? ` and at most ${max}` : ''}`;
  if (min > -Infinity) return max < Infinity ? ` from ${min} to ${max}` : ` of at least ${min}`;
  return max < Infinity ? ` of at most ${max}` : '';
}

function inRange({ min = -Number.MAX_VALUE, above, max = Number.MAX_VALUE }: NumberRange): Check['accepts'] {
  return (value) => typeof value === 'number' && value >= min && value <= max && (above === undefined || value > above);
}

/** The index of the first item that is refused, or -1. */
function firstRefused(list: ArrayLike<unknown>, accepts: Check['accepts']): number {
  for (let at = 0; at < list.length; at++) if (!accepts(list[at])) return at;
  return -1;
}

/** An object in which each key has the rule that `ruleFor` gives, and is unknown without one. */
function keyed(ruleFor: (key: string) => Check | undefined, required: readonly string[], known: string[]): Check {
  const wrongKey = (value: Keyed): string | undefined => {
    for (const key in value) if (value[key] !== undefined && !ruleFor(key)?.accepts(value[key])) return key;
    for (const key of required) if (value[key] === undefined) return key;
    return undefined;
  };
  return {
    expects: required.length > 0 ? `an object with ${required.join(', ')}` : 'an object',
    accepts: (value) => isKeyed(value) && wrongKey(value) === undefined,
    explain(name, value) {
      const key = isKeyed(value) ? wrongKey(value) : undefined;
      if (key === undefined) return undefined;
      const rule = ruleFor(key);
      return rule ? refusal(partName(name, key), (value as Keyed)[key], rule) : unknownKey(name, key, known);
    },
  };
}

const anything = where('anything', () => true);

/** The rules that `check` and a component's fields are made of. */
export const is = {
  /** Any value at all. */
  anything,
  /** True or false. */
  boolean: ofType('true or false', 'boolean'),
  /** Any string. */
  string: ofType('a string', 'string'),
  /** Any function. */
  function: ofType('a function', 'function'),
  /** Only null, for `anyOf`. */
  null: where('null', (value) => value === null),
  /** A rule of your own. `expects` ends the sentence "It must be ...". */
  where: where as (expects: string, accepts: (value: unknown) => boolean) => Check,

  /** A number, which is never NaN. */
  number: (range: NumberRange = {}): Check => ({
    ...where(`a number${describeRange(range)}`, inRange(range)),
    explain: (name, value) =>
      value === Infinity || value === -Infinity ? `${name} must be finite, not ${value}.` : undefined,
  }),

  /** A whole number. */
  integer(range: NumberRange = {}): Check {
    const accepts = inRange(range);
    return where(`a whole number${describeRange(range)}`, (value) => accepts(value) && !((value as number) % 1));
  },

  /** So many numbers, in an array or a typed array. */
  vector(length: number, range: NumberRange = {}): Check {
    const accepts = inRange(range);
    return where(
      `${length} finite numbers${describeRange(range)}`,
      (value) => isList(value) && value.length === length && firstRefused(value, accepts) < 0,
    );
  },

  /** One of these values. */
  choice: (choices: readonly (string | number)[]): Check =>
    where(`one of ${choices.join(', ')}`, (value) => choices.includes(value as string)),

  /** An array or a typed array of such items. The range is that of its length. */
  list(item: Check, length: NumberRange = {}): Check {
    const fits = inRange(length);
    const accepts = (value: unknown): boolean => item.accepts(value);
    const count = length.min && length.min === length.max ? ` of ${length.min}` : describeRange(length);
    return {
      expects: `a list${count}, each ${item.expects}`,
      accepts: (value) =>
        isList(value) && Symbol.iterator in value && fits(value.length) && firstRefused(value, accepts) < 0,
      explain(name, value) {
        const at = isList(value) ? firstRefused(value, accepts) : -1;
        return at < 0 ? undefined : refusal(`${name}[${at}]`, (value as unknown[])[at], item);
      },
    };
  },

  /** An object with these keys. Name its type, as in `is.object<WindOptions>`, and no key can be forgotten. */
  object<Shape>(
    shape: Readonly<Record<keyof Shape, Check>>,
    { required = [], open }: ObjectRules<NoInfer<keyof Shape & string>> = {},
  ): Check {
    const rules = new Map<string, Check>(Object.entries(shape));
    return keyed((key) => rules.get(key) ?? (open ? anything : undefined), required, [...rules.keys()]);
  },

  /** An object with any keys, and such values. */
  record: (item: Check): Check => keyed(() => item, [], []),

  /** Whatever one of these rules takes. */
  anyOf: (...rules: readonly Check[]): Check => ({
    expects: rules.map(({ expects }) => expects).join(', or '),
    accepts(value) {
      for (const rule of rules) if (rule.accepts(value)) return true;
      return false;
    },
    explain: (name, value) => rules.map((rule) => rule.explain?.(name, value)).find(Boolean),
  }),
};
