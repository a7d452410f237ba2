// The main thread's time for a frame of a world that is mostly still, with the renderer on Dawn's null driver.
import { boxMesh, Camera, createApp, DirectionalLight, lookAt, Mesh, Parent, Still, Transform } from 'scarp';
import { finishFrames, rendering } from 'scarp/render';
import { race, report } from './measure.mjs';

const POSE_NUMBERS = 10;
const SPACING = 10;
const KINDS = 8;
const kinds = Array.from({ length: KINDS }, (_, kind) => ({
  geometry: boxMesh(),
  material: { baseColor: [kind / KINDS, 0.5, 0.5] },
}));

/** Props on a square round a camera that walks and turns. With `replaces`, one of them is replaced in each frame. */
async function openWorld({ props, parts, still = false, replaces = false, usesStore = true }) {
  const app = await createApp({ plugins: [rendering({ size: [640, 360], driver: 'none' })] });
  const { world } = app;
  const camera = world.spawn(Transform(), Camera());
  world.spawn(Transform({ rotation: lookAt([1, 2, 1], [0, 0, 0]) }), DirectionalLight());
  const side = Math.ceil(Math.sqrt(props));
  const marks = still ? [Still()] : [];
  function spawnProp(index) {
    const position = [SPACING * ((index % side) - side / 2), 0, SPACING * (Math.floor(index / side) - side / 2)];
    const root = world.spawn(Transform({ position }), Mesh(kinds[index % KINDS]), ...marks);
    if (parts === 2) {
      world.spawn(Transform({ position: [0, 1, 0] }), Parent({ entity: root }), Mesh(kinds[index % KINDS]), ...marks);
    }
    return root;
  }
  const roots = Array.from({ length: props }, (_, index) => spawnProp(index));
  app.addSystem('update', 'walk', ({ frame }) => {
    const position = [frame / 40, 20, 0];
    const rotation = [0, Math.sin(frame / 400), 0, Math.cos(frame / 400)];
    if (usesStore) {
      world.store(Transform).position.set(position, 3 * camera);
      world.store(Transform).rotation.set(rotation, 4 * camera);
    } else world.set(camera, Transform, { position, rotation });
    if (!replaces) return;
    const index = (frame * 7919) % props;
    world.despawn(roots[index]);
    roots[index] = spawnProp(index);
  });
  return app;
}

async function time(worlds, others = {}) {
  const apps = {};
  for (const [name, options] of Object.entries(worlds)) apps[name] = await openWorld(options);
  const steps = Object.fromEntries(Object.entries(apps).map(([name, app]) => [name, () => app.step()]));
  const between = (name) => apps[name] && finishFrames(apps[name]);
  const times = await race({ ...steps, ...others }, { rounds: 200, warmUp: 200, between });
  for (const app of Object.values(apps)) await app.dispose();
  return times;
}

const [poses, copies] = [0, 1].map(() => new Float64Array(100_000 * POSE_NUMBERS).fill(1));
function raw() {
  for (let at = 0; at < poses.length; at++) if (poses[at] !== copies[at]) copies[at] = poses[at];
}
const plain = await time(
  {
    unchanged: { props: 50_000, parts: 2 },
    replaced: { props: 50_000, parts: 2, replaces: true },
    onlySet: { props: 50_000, parts: 2, usesStore: false },
  },
  { raw },
);
report('100,000 meshes that are not declared still', plain.unchanged, 'ms');
report('  a raw loop that compares their poses', plain.raw, 'ms');
report('  against the raw loop', plain.unchanged / plain.raw, 'x', { atMost: 2 });
report('  the same, where nothing takes the store of poses', plain.onlySet / plain.raw, 'x', { atMost: 2 });
report('  with a two-part prop replaced in each frame', plain.replaced / plain.unchanged, 'x', { atMost: 1.3 });

const still = await time({
  few: { props: 10_000, parts: 1, still: true },
  many: { props: 1_000_000, parts: 1, still: true },
});
report('10,000 props that are declared still', still.few, 'ms');
report('1,000,000 of them', still.many, 'ms');
report('  against 10,000', still.many / still.few, 'x', { atMost: 1.5 });
