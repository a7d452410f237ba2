import { check, is } from 'scarp';
import { expect, test } from 'vitest';

const WIND = is.object(
  {
    speed: is.number({ min: 0, max: 60 }),
    direction: is.vector(2),
    gusts: is.list(is.object({ seconds: is.number({ above: 0 }), kind: is.choice(['soft', 'hard']) })),
    seed: is.integer(),
    sound: is.anyOf(is.string, is.null),
    byHeight: is.record(is.number()),
    onGust: is.function,
  },
  { required: ['speed'] },
);

test('what is right passes, with options left out or undefined', () => {
  const gusts = [{ seconds: 1, kind: 'hard' }];
  expect(WIND.accepts({ speed: 0, seed: undefined, typo: undefined })).toBe(true);
  expect(WIND.accepts({ speed: 60, direction: Float32Array.of(1, 0), gusts, sound: null, byHeight: {} })).toBe(true);
});

test.each([
  [{ speed: '3' }, 'wind(): speed must be a number from 0 to 60, not "3".'],
  [{ speed: Number.NaN }, 'wind(): speed must be a number from 0 to 60, not NaN.'],
  [{ speed: undefined }, 'wind(): speed must be a number from 0 to 60, not undefined.'],
  [{ seed: 0.5 }, 'wind(): seed must be a whole number, not 0.5.'],
  [{ seed: null }, 'wind(): seed must be a whole number, not null.'],
  [{ direction: '12' }, 'wind(): direction must be 2 finite numbers, not "12".'],
  [{ direction: ['1', '2'] }, 'wind(): direction must be 2 finite numbers, not ["1", "2"].'],
  [{ direction: new Array(2) }, 'not [undefined, undefined].'],
  [{ gusts: [{}, { seconds: 0 }] }, 'wind(): gusts[1].seconds must be a number above 0, not 0.'],
  [{ gusts: [{ knid: 'soft' }] }, 'wind(): gusts[0] has no field "knid". Did you mean "kind"?'],
  [{ byHeight: { top: Infinity } }, 'wind(): byHeight.top must be finite, not Infinity.'],
  [{ sound: Promise.resolve('') }, 'wind(): sound must be a string, or null, not a promise: await it.'],
  [{ ongust() {} }, 'wind() has no option "ongust". Did you mean "onGust"?'],
  [{ dir: [1, 0] }, 'Did you mean "direction"?'],
  [{ constructor: 1 }, 'no option "constructor". The choices are: speed, direction, gusts,'],
])('%o is refused, and the message names the part', (options, message) => {
  const error = expect.objectContaining({ code: 'bad-usage', message: expect.stringContaining(message) });
  expect(() => check('wind()', { speed: 1, ...options }, WIND)).toThrow(error);
});

test.each([[null], [3], ['fast'], [[]], [Promise.resolve({})]])('%o is no options object', (options) => {
  expect(() => check('wind()', options, is.object({}))).toThrow('wind() must be an object, not');
});
