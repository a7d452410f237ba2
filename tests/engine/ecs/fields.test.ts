import * as scarp from 'scarp';
import { expect, test } from 'vitest';

const { Camera, defineComponent, field, is, PointLight, Terrain, Transform, World } = scarp;

test("every field of Scarp's components takes its own default, and refuses what is no value at all", () => {
  const components = Object.values(scarp).filter((value) => value.schema);
  const fields = components.flatMap(({ name, schema }) =>
    Object.entries(schema).map(([key, one]) => [`${name}.${key}`, one]),
  );
  expect(fields.length).toBeGreaterThan(150);
  expect(fields.filter(([, one]) => !one.accepts(one.initial)).map(([name]) => name)).toEqual([]);
  expect(fields.filter(([, one]) => one.accepts(Symbol('junk'))).map(([name]) => name)).toEqual([]);
  expect(fields.filter(([, one]) => one.accepts(null) !== !!one.nullable).map(([name]) => name)).toEqual([]);
});

test('a field says what it holds', () => {
  expect(Transform.schema.position).toMatchObject({ kind: 'vector', size: 3, unit: 'm' });
  expect(Transform.schema.rotation).toMatchObject({ kind: 'rotation', initial: [0, 0, 0, 1] });
  expect(Camera.schema.fieldOfView).toMatchObject({ kind: 'angle', unit: '°', min: 0.01, max: 179 });
  expect(PointLight.schema.color).toMatchObject({ kind: 'color', size: 3, min: 0 });
  expect(Terrain.schema.byteOrder).toMatchObject({ kind: 'enum', choices: ['little', 'big'], nullable: true });
  expect(Terrain.schema.material).toMatchObject({ kind: 'asset', asset: 'material' });
});

test("a game's own rule holds beside the range", () => {
  const even = is.where('even', (value) => value % 2 === 0);
  const Team = defineComponent('Team', { size: field.integer(2, { min: 2, check: even }) });
  const spawn = (size) => () => new World().spawn(Team({ size }));
  expect(spawn(4)).not.toThrow();
  for (const size of [0, 3]) expect(spawn(size)).toThrow('whole number of at least 2, and even');
});

test('a quaternion that was rounded is normalised, and one of unit length is kept exactly', () => {
  const world = new World();
  const stored = (rotation) => world.get(world.spawn(Transform({ rotation })), Transform).rotation;
  const half = expect.closeTo(Math.SQRT1_2, 12);
  for (const part of [1, 2, 3, 4].map((digits) => Number(Math.SQRT1_2.toFixed(digits))))
    expect(stored([0, part, 0, part])).toEqual([0, half, 0, half]);
  const single = Float32Array.of(0, 0.6, 0, 0.8);
  expect(stored(single)).toEqual([...single]);
  expect(() => stored([0, 0, 0, 0])).toThrow('unit quaternion');
});

test.each(['constructor', 'toString', 'valueOf'])('a field may be named %s', (name) => {
  for (const [kind, value] of [
    [field.number(), 3],
    [field.text(), 'a'],
  ]) {
    const Odd = defineComponent('Odd', { [name]: kind });
    const world = new World();
    const entities = Array.from({ length: 40 }, () => world.spawn(Odd({ [name]: value })));
    expect(entities.map((entity) => world.get(entity, Odd)[name])).toEqual(Array(40).fill(value));
  }
});
