// Glass, varnish, cloth, brushed metal and a thin film, with points and lines beside them.
import { type App, boxMesh, type Material, Mesh, meshFromArrays, sphereMesh, Transform } from 'scarp';
import { spawnCamera, spawnDaylight, spawnFloor } from './common/stage.js';

const glass = { transmission: 1, thickness: 0.45 };

const MATERIALS: readonly Material[] = [
  { roughness: 0, physical: { ...glass, dispersion: 1 } },
  { roughness: 0.25, physical: glass },
  { roughness: 0.05, physical: { ...glass, attenuationColor: [0.9, 0.45, 0.08], attenuationDistance: 0.35 } },
  { roughness: 0, physical: { transmission: 1, ior: 1, iridescence: 1, iridescenceIor: 1.5 } },
  { baseColor: [0.5, 0.02, 0.02], metallic: 0.8, roughness: 0.45, physical: { clearcoat: 1 } },
  { baseColor: [0.02, 0.02, 0.12], roughness: 1, physical: { sheenColor: [0.5, 0.5, 1], sheenRoughness: 0.45 } },
  { baseColor: [0.9, 0.9, 0.92], metallic: 1, roughness: 0.2, physical: { anisotropy: 0.8 } },
  { baseColor: [0.1, 0.1, 0.1], metallic: 1, roughness: 0.15, physical: { iridescence: 1, iridescenceIor: 2 } },
];

export default function setup({ world }: App): void {
  const geometry = sphereMesh({ segments: 64 });
  for (const [index, material] of MATERIALS.entries()) {
    const position = [1.3 * ((index % 4) - 1.5) + (index < 4 ? -0.3 : 0.3), 0.5, index < 4 ? 1 : -0.8] as const;
    world.spawn(Transform({ position }), Mesh({ geometry, material }));
  }

  // Something to see through the glass.
  const board = boxMesh({ size: [0.25, 0.02, 5] });
  const paint: Material = { baseColor: [0.7, 0.65, 0.55] };
  for (let x = -3; x <= 3; x += 0.5)
    world.spawn(Transform({ position: [x, 0, 0] }), Mesh({ geometry: board, material: paint }));

  const turns = Array.from({ length: 240 }, (_, at) => [0.3 * Math.cos(at / 6), at / 160, 0.3 * Math.sin(at / 6)]);
  const ink: Material = { unlit: true, baseColor: [6, 2, 0.2] };
  const lines = meshFromArrays({
    positions: turns.flatMap((to, at) => [...turns[Math.max(at - 1, 0)], ...to]),
    topology: 'lines',
  });
  const points = meshFromArrays({ positions: turns.flat(), topology: 'points' });
  world.spawn(Transform({ position: [-3, 0, -1] }), Mesh({ geometry: lines, material: ink }));
  world.spawn(Transform({ position: [3.3, 0, -1] }), Mesh({ geometry: points, material: ink }));

  spawnDaylight(world);
  spawnFloor(world);
  spawnCamera(world, [0, 2.6, 5], [0, 0.3, 0]);
}
