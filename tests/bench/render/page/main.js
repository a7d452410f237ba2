// A page with a lit scene and all three tiers: a red box on a mirror, under a probe and the sky.
import {
  boxMesh,
  Camera,
  createApp,
  DirectionalLight,
  lookAt,
  Mesh,
  ReflectionProbeVolume,
  Sky,
  Transform,
} from 'scarp';
import { rendering } from 'scarp/render';

const app = await createApp({ plugins: [rendering({ canvas: document.querySelector('canvas'), quality: 'low' })] });
const { world } = app;
const geometry = boxMesh();
world.spawn(Transform({ position: [0, 2, 6], rotation: lookAt([0, 2, 6], [0, 0, 0]) }), Camera());
world.spawn(Transform({ rotation: lookAt([1, 2, 2], [0, 0, 0]) }), DirectionalLight());
world.spawn(Sky());
world.spawn(Transform({ position: [0, 2, 3] }), ReflectionProbeVolume({ size: [4, 5, 4] }));
world.spawn(
  Transform({ position: [0, 1, 0], scale: [2, 2, 2] }),
  Mesh({ geometry, material: { baseColor: [0.8, 0, 0] } }),
);
world.spawn(
  Transform({ position: [0, -0.5, 0], scale: [40, 1, 40] }),
  Mesh({ geometry, material: { metallic: 1, roughness: 0.1 } }),
);
app.run();
await new Promise(requestAnimationFrame);
document.body.dataset.ready = '';
