// A material's own WGSL: a chequered floor, and a ball with glowing seams that move.
import { type App, type Material, Mesh, sphereMesh, Transform } from 'scarp';
import { spawnCamera, spawnDaylight, spawnFloor } from './common/stage.js';

const chequered: Material = {
  surface: {
    wgsl: /* wgsl */ `
      fn surface(input: SurfaceInput, base: Surface) -> Surface {
        let wave = sin(3.14159 * input.tiled.xz);
        let edge = wave / (fwidth(wave) + 1e-4);
        let light = 0.5 + 0.5 * clamp(edge.x, -1.0, 1.0) * clamp(edge.y, -1.0, 1.0);
        var look = base;
        look.baseColor = mix(vec3f(0.02), vec3f(0.45, 0.42, 0.36), light);
        look.roughness = mix(0.1, 0.6, light);
        return look;
      }`,
  },
};

const molten: Material = {
  baseColor: [0.03, 0.025, 0.025],
  surface: {
    parameters: [6, 1.1, 0.1],
    wgsl: /* wgsl */ `
      fn surface(input: SurfaceInput, base: Surface) -> Surface {
        let bent = 7.0 * input.normal + 1.3 * sin(5.0 * input.normal.yzx + input.time);
        var look = base;
        look.emissive = parameters[0].xyz * smoothstep(0.25, 0.0, abs(dot(sin(bent), cos(bent.zxy))));
        return look;
      }`,
  },
};

export default function setup({ world }: App): void {
  world.spawn(
    Transform({ position: [0, 1, 0] }),
    Mesh({ geometry: sphereMesh({ radius: 1, segments: 64 }), material: molten }),
  );
  spawnDaylight(world);
  spawnFloor(world, chequered);
  spawnCamera(world, [2.5, 2.2, 4], [0, 0.8, 0]);
}
