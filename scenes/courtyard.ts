import { quat } from 'gl-matrix';
import {
  type App,
  Camera,
  cylinderMesh,
  DebugLines,
  DirectionalLight,
  FlyCamera,
  type Material,
  Mesh,
  ReflectionProbeVolume,
  Sky,
  sphereMesh,
  Transform,
  type Vec3,
  type World,
} from 'scarp';
import { setAtmosphere } from './atmosphere.js';
import { buildCourt, COURT } from './courtyard/building.js';
import { addCard, pinLabels } from './labels.js';
import { torusMesh } from './props/lathe.js';
import type { Scene } from './scene.js';
import { directionOf, spawnFlyingCamera, spawnSun } from './setup.js';

const ROUGHNESS_RAMP = [0, 0.1, 0.2, 0.35, 0.5, 0.8];
const HOVERING_AT: Vec3 = [0, 3.3, -6];
const SILVER: Material = { baseColor: [0.95, 0.93, 0.88], metallic: 1, roughness: 0.02 };
const GOLD: Material = { baseColor: [1, 0.72, 0.3], metallic: 1, roughness: 0.2 };

const { halfWidth, halfLength, aisle, storey, height } = COURT;
/** The court's own volume, and smaller ones that overlap it and so win: one in each arcade, and one in the gate. */
const VOLUMES: readonly { position: Vec3; size: Vec3; captureOffset?: Vec3 }[] = [
  {
    position: [0, height, 0],
    size: [2 * halfWidth + 1, 2 * height, 2 * halfLength],
    captureOffset: [0, 1.5 - height, 2],
  },
  { position: [-halfWidth - aisle / 2, storey / 2, 0], size: [aisle, storey, 2 * halfLength] },
  { position: [halfWidth + aisle / 2, storey / 2, 0], size: [aisle, storey, 2 * halfLength] },
  { position: [0, 5, -halfLength - 0.5], size: [6, 10, 3] },
];

const rampPlace = (index: number, y: number): Vec3 => [1.4 * (index - (ROUGHNESS_RAMP.length - 1) / 2), y + 0.1, 5.2];

function spawnRamp(world: World): void {
  const ball = sphereMesh({ radius: 0.4, segments: 48 });
  const plinth = { geometry: cylinderMesh({ radius: 0.28, height: 0.2 }), material: GOLD };
  for (const [index, roughness] of ROUGHNESS_RAMP.entries()) {
    world.spawn(Transform({ position: rampPlace(index, 0) }), Mesh(plinth));
    world.spawn(
      Transform({ position: rampPlace(index, 0.48) }),
      Mesh({ geometry: ball, material: { ...SILVER, roughness } }),
    );
  }
}

/** A mirror ball in three turning rings. It moves, so only screen-space rays can show it as it is. */
function addArmillary(app: App): void {
  const { world } = app;
  const parts = [
    Mesh({ geometry: sphereMesh({ radius: 0.85, segments: 48 }), material: SILVER }),
    ...[1.2, 1.45, 1.7].map((radius) => Mesh({ geometry: torusMesh(radius, 0.06), material: GOLD })),
  ].map((mesh) => world.spawn(Transform({ position: HOVERING_AT }), mesh));
  app.addSystem('update', 'armillary', ({ time }) => {
    const position: Vec3 = [HOVERING_AT[0], HOVERING_AT[1] + 0.25 * Math.sin(0.8 * time), HOVERING_AT[2]];
    for (const [index, part] of parts.entries()) {
      const rotation = quat.fromEuler([0, 0, 0, 1], 20 + 25 * index + 9 * time, 6 * index * time, 55 * index - 80);
      world.set(part, Transform, { position, rotation });
    }
  });
}

function showVolumes(world: World): void {
  for (const [index, { position, size }] of VOLUMES.entries()) {
    const corner = (sign: number): Vec3 => [
      position[0] + (sign * size[0]) / 2,
      position[1] + (sign * size[1]) / 2,
      position[2] + (sign * size[2]) / 2,
    ];
    world
      .resource(DebugLines)
      .box(corner(-1), corner(1), { color: index === 0 ? [0.1, 1, 0.2] : [0.1, 0.6, 1], onTop: true });
  }
}

/** A court at dusk after rain, which shows what each tier of reflection adds. */
export function courtyard(): Scene {
  const switches = { 'split view': false, 'probe volumes': false };
  return {
    switches,
    plugins: () => [],
    async setup(app) {
      const { world } = app;
      buildCourt(world);
      spawnRamp(world);
      addArmillary(app);
      for (const { position, ...volume } of VOLUMES)
        world.spawn(Transform({ position }), ReflectionProbeVolume(volume));

      world.spawn(Sky({ haze: 1.5, clouds: 0.45, intensity: 1.3 }));
      world.set(spawnSun(world, directionOf(-21, 0.5)), DirectionalLight, { shadowDistance: 80 });
      setAtmosphere(world, { exposure: 2.7, contrast: 1.3, bloom: 0.07 });
      const camera = spawnFlyingCamera(world, [0, 1.45, 12], [0, 2.4, -halfLength]);
      world.set(camera, Camera, { fieldOfView: 56 });
      world.set(camera, FlyCamera, { speed: 4 });

      app.addSystem('update', 'courtyard switches', () => {
        setAtmosphere(world, { tierSplit: switches['split view'] ? 0.5 : 0 });
        if (switches['probe volumes']) showVolumes(world);
      });
    },
    overlay(app, root) {
      pinLabels(
        app,
        root,
        ROUGHNESS_RAMP.map((roughness, index) => ({
          at: rampPlace(index, -0.9),
          text: () => (index === 0 ? `Roughness ${roughness}` : `${roughness}`),
        })),
      );
      const halves = root.appendChild(document.createElement('div'));
      halves.style.cssText = 'position: absolute; inset: 0 50% 0 0; border-right: 1px solid white';
      addCard(halves, { left: '100%', translate: 'calc(-100% - 10px)' }).textContent = 'Sky alone';
      addCard(halves, { left: '100%', translate: '10px' }).textContent = 'Sky, probes and screen space';
      app.addSystem('render', 'split labels', () => {
        halves.hidden = !switches['split view'];
      });
    },
  };
}
