// A vertex function bends a field of wheat in the wind. Each stalk has values of its own, and its shadow bends with it.
import {
  type App,
  Camera,
  DirectionalLight,
  InstancedMesh,
  lookAt,
  type Material,
  Mesh,
  meshFromArrays,
  planeMesh,
  Sky,
  seededRandom,
  Transform,
} from 'scarp';

const wheat: Material = {
  roughness: 0.8,
  doubleSided: true,
  vertex: {
    reach: 0.8,
    parameters: [0.9, 0, 0.3], // The wind.
    wgsl: /* wgsl */ `
      fn vertex(input: VertexInput, base: VertexOutput) -> VertexOutput {
        let wind = parameters[0].xyz;
        let gust = 0.55 + 0.45 * sin(0.9 * dot(input.origin, wind) + sin(0.4 * input.origin.z) - 2.0 * input.time);
        let flutter = 0.06 * sin(7.0 * input.time + input.values.x);
        let bend = (gust + flutter) * input.values.y * input.local.y * input.local.y;
        var moved = base;
        moved.offset = wind * bend - vec3f(0.0, 0.6 * bend * bend, 0.0);
        moved.normal = base.normal + vec3f(0.0, 1.0, 0.0);
        moved.color = base.color * vec4f(mix(vec3f(0.35, 0.5, 0.25), vec3f(1.0), input.local.y), 1.0);
        return moved;
      }`,
  },
};

/** A strip that is one unit tall, and widens into an ear. */
const HALF_WIDTHS = [0.006, 0.006, 0.005, 0.005, 0.004, 0.004, 0.022, 0.018, 0.001];
const stalk = meshFromArrays({
  positions: HALF_WIDTHS.flatMap((half, row) => [-half, row / 8, 0, half, row / 8, 0]),
  indices: HALF_WIDTHS.slice(1).flatMap((_, row) => [0, 1, 2, 2, 1, 3].map((corner) => 2 * row + corner)),
});

export default function setup({ world }: App): void {
  const random = seededRandom(1);
  const stalks = Array.from({ length: 5000 }, () => {
    const [turn, size, ripeness] = [Math.PI * random(), 0.9 + 0.3 * random(), random()];
    const depth = 7 * random() ** 1.3;
    const position = [(random() - 0.5) * (7 + 1.7 * depth), 0, -depth];
    const tint = [0.6 + 0.25 * ripeness, 0.42 + 0.15 * ripeness, 0.12];
    return [...position, 0, Math.sin(turn), 0, Math.cos(turn), size, size, size, ...tint, 0];
  });
  const instances = Float32Array.from(stalks.flat());
  // For each stalk: the phase of its flutter, and how far it gives.
  const values = Float32Array.from(stalks.flatMap(() => [2 * Math.PI * random(), 0.45 + 0.25 * random(), 0, 0]));
  const shapes = [{ levels: [{ mesh: stalk, error: 0 }] }];
  world.spawn(Transform(), InstancedMesh({ shapes, instances, values, material: wheat }));

  const soil = { baseColor: [0.2, 0.14, 0.07], roughness: 1 } as const;
  world.spawn(Transform(), Mesh({ geometry: planeMesh({ size: [60, 15] }), material: soil }));
  world.spawn(Sky());
  world.spawn(Transform({ rotation: lookAt([-3, 2, 1], [0, 0, 0]) }), DirectionalLight({ shadowDistance: 30 }));
  world.spawn(
    Transform({ position: [0, 1.7, 3], rotation: lookAt([0, 1.7, 3], [0, 0.9, -2]) }),
    Camera({ fieldOfView: 45 }),
  );
}
