// The scene of the pictures in docs/reflections.md: scarp render tests/bench/render/tiers-scene.mjs --out tiers.png
import {
  boxMesh,
  Camera,
  cylinderMesh,
  DirectionalLight,
  lookAt,
  Mesh,
  ReflectionProbeVolume,
  Sky,
  sphereMesh,
  Transform,
} from 'scarp';

const PUDDLES = /* wgsl */ `
fn surface(input: SurfaceInput, base: Surface) -> Surface {
  let place = input.position.xz;
  let hollow = sin(place.x * 0.7 + 1.5 * sin(place.y * 0.6)) + sin(place.y * 0.8 + sin(place.x * 1.1));
  let wet = smoothstep(-0.9, -0.2, hollow);
  let joint = smoothstep(0.485, 0.495, max(abs(fract(place.x) - 0.5), abs(fract(place.y) - 0.5)));
  var look = base;
  look.baseColor *= mix(1.0, 0.55, wet) * (1.0 - 0.6 * joint);
  look.roughness = mix(0.32, 0.04, wet);
  return look;
}`;

export default function setup({ world }) {
  const [box, ball, column] = [boxMesh(), sphereMesh({ segments: 64 }), cylinderMesh()];
  const place = (geometry, position, scale, material) =>
    world.spawn(Transform({ position, scale }), Mesh({ geometry, material }));
  const eye = [2.2, 1.5, 6.2];
  world.spawn(Transform({ position: eye, rotation: lookAt(eye, [-0.2, 0.35, 0]) }), Camera({ fieldOfView: 45 }));
  world.spawn(Transform({ rotation: lookAt([5, 2.4, 3], [0, 0, 0]) }), DirectionalLight());
  world.spawn(Sky({ clouds: 0.45 }));
  world.spawn(Transform({ position: [-2.5, 2.5, 1] }), ReflectionProbeVolume({ size: [9, 6, 10], blend: 1 }));

  const stone = { baseColor: [0.5, 0.38, 0.26], roughness: 0.85 };
  place(box, [0, -0.5, 0], [200, 1, 200], { baseColor: [0.2, 0.2, 0.21], metallic: 0.55, surface: { wgsl: PUDDLES } });
  place(box, [-3, 2.75, -4.25], [9, 5.5, 0.5], { baseColor: [0.45, 0.1, 0.05], roughness: 0.8 });
  place(box, [-7.25, 2.75, 1], [0.5, 5.5, 10], stone);
  for (const x of [-6, -4.25, -2.5, -0.75, 1]) place(column, [x, 2.5, -3.6], [0.5, 5, 0.5], stone);
  place(box, [-2.5, 5.2, -3.7], [8, 0.4, 0.8], stone);
  place(ball, [-2.2, 0.7, 0.6], [1.4, 1.4, 1.4], { baseColor: [0.95, 0.95, 0.95], metallic: 1, roughness: 0.03 });
  place(ball, [-0.3, 0.5, 1.4], [1, 1, 1], { baseColor: [1, 0.72, 0.3], metallic: 1, roughness: 0.3 });
  place(box, [1.2, 0.55, -0.4], [0.9, 1.1, 0.9], { baseColor: [0.01, 0.01, 0.01], roughness: 0.7 });
  place(ball, [2.5, 0.4, 1], [0.8, 0.8, 0.8], { baseColor: [0.02, 0.25, 0.3], roughness: 0.15 });
}
