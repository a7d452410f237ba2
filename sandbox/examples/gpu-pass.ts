// Passes of a game's own: a compute pass moves sparks in a buffer, and a draw pass adds their light to the picture.
import {
  type App,
  Camera,
  cylinderMesh,
  lookAt,
  Mesh,
  PointLight,
  type RenderFeature,
  RenderFeatures,
  Sky,
  Transform,
} from 'scarp';
import { BUFFER, slot } from 'scarp/gpu';

const COUNT = 64 * 48;
const SPARK = 'struct Spark { position: vec3f, life: f32, velocity: vec3f }';

const move = {
  reads: ['view'],
  slots: { pool: slot.write('array<Spark>') },
  wgsl: /* wgsl */ `${SPARK}
    fn advanced(spark: Spark, dt: f32) -> Spark {
      var next = Spark(spark.position + spark.velocity * dt, spark.life - 0.5 * dt, spark.velocity - vec3f(0, 9.8, 0) * dt);
      if (next.position.y < 0.0 && next.velocity.y < 0.0) { next.velocity *= vec3f(0.7, -0.35, 0.7); }
      return next;
    }
    @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
      var spark = pool[id.x];
      if (spark.life <= 0.0) {
        let random = fract(sin(f32(id.x) * vec4f(0.129, 0.782, 0.377, 0.951) + fract(view.time)) * 4375.85);
        let outwards = vec2f(cos(2.0 * PI * random.x), sin(2.0 * PI * random.x)) * 1.7 * random.y;
        let isFirst = all(spark.velocity == vec3f());
        spark = Spark(vec3f(0, 0.5, 0), 1.0, vec3f(outwards.x, 4.0 + 3.0 * random.z, outwards.y));
        // On a new device the pool is empty, so each spark starts at some point of its flight.
        for (var age = 0.0; isFirst && age < 2.0 * random.w; age += 0.02) { spark = advanced(spark, 0.02); }
      }
      pool[id.x] = advanced(spark, view.time - view.previousTime);
    }`,
} as const;

const streaks = {
  reads: ['view'],
  slots: { pool: slot.read('array<Spark>') },
  blend: 'additive',
  depth: 'test',
  wgsl: /* wgsl */ `${SPARK}
    struct Corner { @builtin(position) clip: vec4f, @location(0) place: vec2f, @location(1) life: f32 }
    @vertex fn corner(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Corner {
      let spark = pool[instance];
      let place = array(vec2f(-2, -1), vec2f(2, -1), vec2f(0, 3))[index];
      let centre = relativeOf(spark.position);
      let across = normalize(cross(spark.velocity, centre)) * 1.5 * pixelMetres(length(centre));
      return Corner(clipOf(centre + across * place.x + 0.02 * spark.velocity * place.y), place, saturate(spark.life));
    }
    @fragment fn main(corner: Corner) -> @location(0) vec4f {
      let heat = vec3f(5.0, 2.2, 0.8) * pow(vec3f(corner.life), vec3f(1, 2, 4));
      return vec4f(heat, squared(saturate(1.0 - length(corner.place))));
    }`,
} as const;

const sparks: RenderFeature = (gpu) => {
  const pool = gpu.buffer('sparks', 32 * COUNT, BUFFER.storage);
  return [
    {
      name: 'move sparks',
      phase: 'prepare',
      run: (frame) => frame.compute(move, { pool }, { workgroups: [COUNT / 64] }),
    },
    {
      name: 'sparks',
      phase: 'hdr',
      run: (frame) => frame.draw(streaks, { pool }, { vertices: 3, instances: COUNT }),
      dispose: () => gpu.free(pool),
    },
  ];
};

export default function setup({ world }: App): void {
  world.resource(RenderFeatures).add(sparks);
  const iron = { geometry: cylinderMesh(), material: { baseColor: [0.2, 0.2, 0.22], roughness: 0.55 } } as const;
  world.spawn(Transform({ position: [0, -0.5, 0], scale: [80, 1, 80] }), Mesh(iron));
  world.spawn(Transform({ position: [0, 0.25, 0], scale: [0.4, 0.5, 0.4] }), Mesh(iron));
  world.spawn(Transform({ position: [0, 1.3, 0] }), PointLight({ color: [1, 0.45, 0.15], intensity: 12 }));
  world.spawn(Sky({ color: [0.01, 0.015, 0.035] }));
  world.spawn(Transform({ position: [0, 1.8, 5], rotation: lookAt([0, 1.8, 5], [0, 1.1, 0]) }), Camera());
}
