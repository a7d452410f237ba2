// A game's own chunk layers. Workers import this file.
import { boxMesh, defineChunkLayer, Transform } from 'scarp';

const shapeOf = (size) => [{ levels: [{ mesh: boxMesh({ size }), error: 0 }] }];
const sign = boxMesh();

function* placesIn({ minX, minZ, maxX, maxZ }, spacing) {
  for (let z = spacing * (Math.ceil(minZ / spacing - 0.5) + 0.5); z < maxZ; z += spacing) {
    for (let x = spacing * (Math.ceil(minX / spacing - 0.5) + 0.5); x < maxX; x += spacing) yield [x, z];
  }
}

/** Posts 4 m high in the middle of each square of `spacing`. They are drawn 2 m wide, and are solid for 1 m. */
export const posts = defineChunkLayer({
  name: 'posts',
  module: import.meta.url,
  settings: { spacing: 32, color: [1, 0, 0] },
  art: ({ color, look }) => ({
    post: { shapes: shapeOf([2, 8, 2]), material: { baseColor: color, ...look }, collider: 'core', castShadow: false },
    core: { shapes: shapeOf([1, 8, 1]) },
  }),
  build({ region, origin, settings, heightAt }) {
    if (settings.broken) return settings.broken === 'throws' ? settings.nothing.here : settings.broken;
    const places = [...placesIn(region, settings.spacing)].filter(([x, z]) => !Number.isNaN(heightAt(x, z)));
    const instances = Float32Array.from(
      places.flatMap(([x, z]) => [
        x - origin[0],
        heightAt(x, z) - origin[1],
        z - origin[2],
        0,
        0,
        0,
        1,
        1,
        1,
        1,
        1,
        1,
        1,
        0,
      ]),
    );
    return {
      parts: [{ art: 'post', instances, values: Float32Array.from(places.flatMap(([x, z]) => [x, z, 1e6, 0.1])) }],
      data: { $: 'money', places: Float64Array.from(places.flat()) },
    };
  },
  obstruct({ region, settings, block }) {
    for (const [x, z] of placesIn(region, settings.spacing)) block(x, z, 2);
  },
  *spawn({ world, data: { $, places }, finest }) {
    for (let at = 0; finest && $ === 'money' && at < places.length; at += 2) {
      yield world.spawn(Transform({ position: [places[at], -99, places[at + 1]] }));
    }
  },
});

/** It counts the posts of each chunk, and puts the same mesh at the origin of each. */
export const signs = defineChunkLayer({
  name: 'signs',
  module: import.meta.url,
  after: ['posts', 'absent'],
  art: () => ({ sign: { kind: 'basalt', collider: null } }),
  build: ({ layers }) => ({ parts: [{ art: 'sign', mesh: sign }], data: (layers.posts?.data.places.length ?? 0) / 2 }),
  encode: (count) => Uint8Array.of(count),
  decode: ([count]) => count,
});
