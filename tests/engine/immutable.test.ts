import { ChunkLayers, createApp, immutable } from 'scarp';
import { biomeLayers } from 'scarp/vegetation';
import { expect, onTestFinished, test } from 'vitest';
import { fingerprintOf } from '../../assets/cliffs/style/fingerprint.js';
import { RevisionReceiver, RevisionSender } from '../../engine/workers/revisions.js';

test("a layer's settings share immutable arrays, and copy the others", async () => {
  const app = await createApp();
  onTestFinished(() => app.dispose());
  const [layer] = await biomeLayers({});
  const settings = { image: immutable(Uint8Array.of(1, 2)), mask: Uint8Array.of(3) };
  const layers = app.world.resource(ChunkLayers);
  layers.set({ ...layer, settings });
  settings.mask[0] = 4;
  const kept = layers.list[0].settings as typeof settings;
  expect(kept.image).toBe(settings.image);
  expect([...kept.mask]).toEqual([3]);
});

test('an immutable array is read once, and has the fingerprint of any equal one', () => {
  const [array, other] = [immutable(Uint8Array.of(1, 2)), Uint8Array.of(1, 2)];
  const first = fingerprintOf([array]);
  expect(fingerprintOf([other])).toBe(first);
  for (const one of [array, other]) one[0] = 9;
  expect([array, other].map((one) => fingerprintOf([one]) === first)).toEqual([true, false]);
});

test('a worker is sent only the immutable arrays that its last revision lacked', () => {
  const [sender, receiver] = [new RevisionSender(), new RevisionReceiver()];
  const [a, b] = immutable([Uint8Array.of(1), Float32Array.of(2)]);
  const mask = Uint8Array.of(3);
  const sent = [{ a, mask }, { tiles: [a, b, a], mask }, { b }, { a, b }].map((data) => {
    const revision = structuredClone(sender.pack(data));
    expect(receiver.unpack(revision)).toEqual(data);
    return [...revision.arrays.values()];
  });
  expect(sent).toEqual([[a], [b], [], [a]]);
});
