// Several cameras: one draws to the texture of a big screen, and one draws a map in a corner of the picture.
import {
  type App,
  boxMesh,
  Camera,
  capsuleMesh,
  DirectionalLight,
  lookAt,
  type Material,
  Mesh,
  renderTexture,
  Sky,
  sphereMesh,
  Transform,
  type Vec3,
} from 'scarp';

export default function setup({ world }: App): void {
  const from = (position: Vec3, target: Vec3) => Transform({ position, rotation: lookAt(position, target) });
  const closeUp = renderTexture({ width: 512, height: 288 });
  world.spawn(from([3, 3, 9], [0.5, 1.6, 0]), Camera({ fieldOfView: 45 }));
  world.spawn(from([-3.6, 1, 0.4], [0, 0.9, 2]), Camera({ fieldOfView: 40, target: closeUp }));
  world.spawn(
    from([0, 20, 0.1], [0, 0, 0]),
    Camera({ projection: 'orthographic', viewHeight: 11, viewport: [0.77, 0.04, 0.21, 0.34] }),
  );

  const cube = boxMesh();
  const box = (position: Vec3, scale: Vec3, material: Material): unknown =>
    world.spawn(Transform({ position, scale }), Mesh({ geometry: cube, material }));
  const steel = { baseColor: [0.03, 0.03, 0.04], roughness: 0.6 } as const;
  box([-1, 2.9, -3.9], [6.4, 3.6, 0.1], { unlit: true, baseColorTexture: { image: closeUp } });
  box([-1, 2.9, -4.1], [6.8, 4, 0.4], steel);
  for (const x of [-3.5, 1.5]) box([x, 0.5, -4.1], [0.3, 1, 0.3], steel);
  box([0, -0.51, 0], [400, 1, 400], { baseColor: [0.035, 0.09, 0.02], roughness: 1 });
  box([0, -0.5, 0.5], [10, 1, 8], { baseColor: [0.26, 0.09, 0.045], roughness: 0.9 });

  const player = capsuleMesh({ radius: 0.35, height: 1.7 });
  const teams: [Vec3, Vec3][] = [
    [
      [0.4, 0.85, 1.2],
      [0.7, 0.05, 0.03],
    ],
    [
      [-0.2, 0.85, 3],
      [0.03, 0.15, 0.7],
    ],
    [
      [3, 0.85, 2],
      [0.8, 0.55, 0.03],
    ],
  ];
  for (const [position, baseColor] of teams) {
    world.spawn(Transform({ position }), Mesh({ geometry: player, material: { baseColor, roughness: 0.35 } }));
  }
  world.spawn(Transform({ position: [-0.9, 0.3, 1.6] }), Mesh({ geometry: sphereMesh({ radius: 0.3 }) }));
  world.spawn(Sky());
  world.spawn(from([-2, 3, 2], [0, 0, 0]), DirectionalLight({ shadowDistance: 40 }));
}
