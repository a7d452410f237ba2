// A full-screen effect: the view from under water, which wavers, and loses its red with distance.
import {
  type App,
  boxMesh,
  Camera,
  cylinderMesh,
  DirectionalLight,
  lookAt,
  Mesh,
  RenderFeatures,
  Sky,
  screenEffect,
  seededRandom,
  Transform,
} from 'scarp';

const underwater = screenEffect({
  name: 'underwater',
  parameters: [0.22, 0.085, 0.07], // The share of red, green and blue that a metre of water takes.
  wgsl: /* wgsl */ `
    fn effect(uv: vec2f) -> vec3f {
      let bent = uv + 0.0012 * sin(uv.yx * 30.0 + 2.0 * view.time);
      let place = worldOf(positionAt(bent, distanceAt(bent))).xz * 2.0;
      let ripple = sin(place + 1.5 * sin(place.yx * 0.8 + view.time));
      let caustics = 0.7 + pow(1.0 - 0.5 * abs(ripple.x + ripple.y), 8.0);
      let water = mix(vec3f(0.03, 0.4, 0.5), vec3f(0.0, 0.05, 0.12), sqrt(uv.y));
      return mix(water, colorAt(bent) * caustics, exp(-parameters[0].xyz * distanceAt(bent)));
    }`,
});

export default function setup({ world }: App): void {
  world.resource(RenderFeatures).add(underwater);

  const stone = { baseColor: [0.42, 0.38, 0.3], roughness: 0.9 } as const;
  const [block, column] = [boxMesh(), cylinderMesh({ radius: 0.45 })];
  world.spawn(Transform({ position: [0, -0.5, 0], scale: [300, 1, 300] }), Mesh({ geometry: block, material: stone }));
  const random = seededRandom(5);
  for (let z = 0; z > -40; z -= 4) {
    for (const x of [-3, 3]) {
      const height = Math.min(5, 1 + 8 * random());
      const place = (y: number, scale: [number, number, number], geometry = block): unknown =>
        world.spawn(Transform({ position: [x, y, z], scale }), Mesh({ geometry, material: stone }));
      place(height / 2, [1, height, 1], column);
      for (const y of height === 5 ? [0.15, 5] : [0.15]) place(y, [1.3, 0.3, 1.3]);
    }
  }
  world.spawn(Sky());
  world.spawn(Transform({ rotation: lookAt([2, 4, 1], [0, 0, 0]) }), DirectionalLight());
  world.spawn(Transform({ position: [1, 2, 6], rotation: lookAt([1, 2, 6], [-1, 1.8, -6]) }), Camera());
}
