// Metal, paint and blended glass, from smooth on the left to rough on the right.
import { type App, type Material, Mesh, sphereMesh, Transform } from 'scarp';
import { spawnCamera, spawnDaylight, spawnFloor } from './common/stage.js';

const ROWS: readonly Material[] = [
  { baseColor: [1, 0.72, 0.3], metallic: 1 },
  { baseColor: [0.7, 0.04, 0.03] },
  { baseColor: [0.1, 0.5, 0.8, 0.45], alphaMode: 'blend' },
];

export default function setup({ world }: App): void {
  // Entities that hold the same mesh share it on the GPU.
  const geometry = sphereMesh({ segments: 48 });
  for (const [row, material] of ROWS.entries()) {
    for (let column = 0; column < 6; column++) {
      const position = [1.25 * (column - 2.5), 0.5, 1.6 * (row - 1)] as const;
      world.spawn(
        Transform({ position }),
        Mesh({ geometry, material: { ...material, roughness: 0.05 + 0.17 * column } }),
      );
    }
  }
  spawnDaylight(world);
  spawnFloor(world);
  spawnCamera(world, [0, 4.5, 7.5], [0, 0.2, 0]);
}
