import { seededRandom } from 'scarp';
import { expect, test } from 'vitest';
import { BvhNode, LEAF_SIZE } from '../../../systems/render/scene/bvh.js';

const CAPACITY = 20_000;

function openTree() {
  const all = { boxes: new Float64Array(6 * CAPACITY), leaves: [], places: new Uint32Array(CAPACITY), outdate() {} };
  const root = new BvhNode(null);
  const held = new Set();
  return {
    all,
    root,
    held,
    put(entity, box) {
      all.boxes.set(box, 6 * entity);
      if (held.has(entity)) all.leaves[entity].invalidate();
      else root.insert(entity, all);
      held.add(entity);
    },
    drop(entity) {
      if (held.delete(entity)) all.leaves[entity].remove(entity, all);
    },
  };
}

const leavesOf = (node) => node.children?.flatMap(leavesOf) ?? [node];
const depthOf = (node) => 1 + Math.max(0, ...(node.children ?? []).map(depthOf));

function boundsOf(entities, boxes) {
  const finite = entities
    .map((entity) => boxes.subarray(6 * entity, 6 * entity + 6))
    .filter((box) => box.every(Number.isFinite));
  const ends = (pick, sign) => [0, 1, 2].map((axis) => pick(...finite.map((box) => box[axis] + sign * box[axis + 3])));
  return [
    ...ends(Math.min, -1),
    ...ends(Math.max, 1),
    Math.max(0, ...finite.map((box) => Math.max(...box.subarray(3)))),
  ];
}

test.each([1, 2, 3])('holds each entity once, in exact bounds, through adds, moves and removals (seed %d)', (seed) => {
  const random = seededRandom(seed);
  const { all, root, held, put, drop } = openTree();
  const coordinate = () => (random() < 0.002 ? [Number.NaN, Infinity, 1e30][Math.floor(3 * random())] : 100 * random());
  for (let round = 0; round < 24; round++) {
    const dropping = [0.1, 0.5, 0.97][Math.floor(round / 4) % 3];
    for (let change = round % 2 ? 5 : 4000; change > 0; change--) {
      const entity = Math.floor(3000 * random());
      if (random() < dropping) drop(entity);
      else put(entity, [coordinate(), coordinate(), coordinate(), random(), random(), random()]);
    }
    root.refit(all);
    const leaves = leavesOf(root);
    expect(leaves.flatMap(({ members }) => members).sort()).toEqual([...held].sort());
    for (const leaf of leaves) {
      expect(leaf.count).toBe(leaf.members.length);
      expect(leaf.count).toBeLessThanOrEqual(LEAF_SIZE);
      expect([...leaf.bounds]).toEqual(boundsOf(leaf.members, all.boxes));
    }
    expect([...root.bounds]).toEqual(boundsOf([...held], all.boxes));
  }
});

test.each([
  [1, 0],
  [141, 0],
  [10, 1],
])('is never built again as rows of %d arrive ahead and go behind, at a slant of %d', (width, slant) => {
  const { all, root, held, put, drop } = openTree();
  let outdated = 0;
  let most = 0;
  all.outdate = () => outdated++;
  for (let index = 0; index < 4 * CAPACITY; index++) {
    drop(index % CAPACITY);
    const row = Math.floor(index / width);
    put(index % CAPACITY, [row, 0, slant * row + (index % width), 1, 1, 1]);
    if (index % 50 < 49) continue;
    outdated = 0;
    root.refit(all);
    most = Math.max(most, outdated);
  }
  expect(most).toBeLessThan(12);
  expect(depthOf(root)).toBeLessThan(30);
  expect([...root.bounds]).toEqual(boundsOf([...held], all.boxes));
  expect(leavesOf(root).length).toBeLessThan((4 * CAPACITY) / LEAF_SIZE);
});

test.each([
  ['along a line', (entity) => [entity, 0, 0]],
  ['in rows', (entity) => [entity % 141, 0, Math.floor(entity / 141)]],
  ['along a line, backwards', (entity) => [-entity, 0, 0]],
  ['in one place', () => [7, 7, 7]],
])('stays shallow when entities arrive a few at a time %s', (_, placeOf) => {
  const { all, root, put } = openTree();
  for (let entity = 0; entity < CAPACITY; entity++) {
    put(entity, [...placeOf(entity), 1, 1, 1]);
    if (entity % 50 === 49) root.refit(all);
  }
  expect(depthOf(root)).toBeLessThan(30);
  expect(leavesOf(root).length).toBeLessThan((4 * CAPACITY) / LEAF_SIZE);
});
