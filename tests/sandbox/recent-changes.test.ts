import { expect, test } from 'vitest';
import { RecentChanges } from '../../sandbox/page/recent-changes.js';

/** Makes the edits before any system has run, then runs one that throws `errorIn(values)` until it stops or none is left. */
function afterEdits(edits, errorIn) {
  const values = { a: 1, b: 1, c: 1 };
  const changes = new RecentChanges();
  for (const [field, value] of edits) {
    const old = values[field];
    const setter = (to) => () => Object.assign(values, { [field]: to });
    changes.make({ fields: [field], apply: setter(value), undo: setter(old) });
  }
  while (errorIn(values)) if (!changes.takeBack(errorIn(values))) return 'stopped';
  return values;
}

const refusesNegatives = (values) => Object.values(values).some((value) => value < 0) && 'Too low.';

test.each([
  ['the edit before a sound one', 'a=-1 b=2', { a: 1, b: 2, c: 1 }],
  ['the edit between sound ones', 'a=2 b=-1 c=3', { a: 2, b: 1, c: 3 }],
  ['the second edit of one field', 'a=2 a=-1 b=3', { a: 2, b: 3, c: 1 }],
  ['two bad edits of one field', 'a=-1 a=-2 b=3', { a: 1, b: 3, c: 1 }],
  ['two bad edits with one error', 'a=-1 b=-1', { a: 1, b: 1, c: 1 }],
])('a failure takes back %s', (_, edits, expected) => {
  const pairs = edits.split(' ').map((edit) => [edit[0], Number(edit.slice(2))]);
  expect(afterEdits(pairs, refusesNegatives)).toEqual(expected);
});

test('an error that no edit explains is given up on', () => {
  expect(afterEdits([['a', 2]], () => 'Out of memory.')).toBe('stopped');
});
