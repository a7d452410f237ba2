// To search further than the suite does, set FUZZ_SEED and FUZZ_RUNS.
import fc from 'fast-check';
import { ScarpError } from 'scarp';
import { expect } from 'vitest';

const SCRAPS = ['', '-', '.', ',', '\n', ' ', '/', '\\', '0', '99999', '1e999', 'nan', '\0', '\xff\xff\xff\x7f'];
const WRONG_VALUES = [undefined, null, -1, 0, 0.5, 7, 2 ** 32, 4e9, 1e300, '', 'x', [], {}, [null], true];

/** A file with a few stretches overwritten, dropped or put in. */
export function damageTo(original) {
  const scrap = fc.oneof(
    fc.constantFrom(...SCRAPS).map((text) => Buffer.from(text, 'latin1')),
    fc.uint8Array({ maxLength: 3 }),
  );
  const edit = fc.tuple(fc.noBias(fc.nat(original.length)), scrap, fc.constantFrom('same', 'same', 0, 1, 9, 1e6));
  const apply = (bytes, [at, added, dropped]) =>
    Buffer.concat([bytes.subarray(0, at), added, bytes.subarray(at + (dropped === 'same' ? added.length : dropped))]);
  return fc.array(edit, { minLength: 1, maxLength: 3 }).map((edits) => edits.reduce(apply, Buffer.from(original)));
}

/** The text of some JSON with one value replaced. Each kind of place is as likely, however long the lists that hold it. */
export function wrongValueIn(json, moreValues = []) {
  const kinds = new Map();
  const visit = (value, path) => {
    const kind = path.filter((key) => !/^\d+$/.test(key)).join() + typeof value;
    kinds.set(kind, [...(kinds.get(kind) ?? []), path]);
    if (Object(value) === value) for (const [key, part] of Object.entries(value)) visit(part, [...path, key]);
  };
  visit(json, ['whole']);
  const place = fc.constantFrom(...kinds.values()).chain((paths) => fc.constantFrom(...paths));
  return fc.noBias(fc.tuple(place, fc.constantFrom(...WRONG_VALUES, ...moreValues))).map(([path, replacement]) => {
    const copy = structuredClone({ whole: json });
    path.slice(0, -1).reduce((holder, key) => holder[key], copy)[path.at(-1)] = replacement;
    return JSON.stringify(copy.whole) ?? '';
  });
}

/** `use` checks what it reads. Both ends must be seen, or the damage is too light or too heavy to show anything. */
export async function fuzz(inputs, use, runs = 200) {
  const ends = new Set();
  const property = fc.asyncProperty(inputs, async (input) => {
    try {
      await use(input);
      ends.add('read');
    } catch (error) {
      if (!(error instanceof ScarpError && ['bad-input', 'limit'].includes(error.code))) throw error;
      ends.add('refused');
    }
  });
  const { FUZZ_SEED = 7, FUZZ_RUNS = runs } = process.env;
  await fc.assert(property, { seed: Number(FUZZ_SEED), numRuns: Number(FUZZ_RUNS), endOnFailure: true });
  expect(ends).toEqual(new Set(['read', 'refused']));
}
