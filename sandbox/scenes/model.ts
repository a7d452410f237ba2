import { Camera, FlyCamera, lookAt, OrbitCamera, Sky, Transform, type Vec3, type World } from 'scarp';
import { loadModel, type Model, spawnModel } from 'scarp/models';
import type { Scene } from './scene.js';

const FIELD_OF_VIEW_DEGREES = 40;
/** From the model towards the camera: in front, and a little above. */
const VIEW_DIRECTION: Vec3 = [0.25, 0.3, 0.92];

/** A glTF or OBJ file with its own camera, lights and probes, under the sky. */
export function model(source: string): Scene {
  return {
    plugins: () => [],
    async setup({ world }) {
      const loaded = await loadModel(source);
      spawnModel(world, loaded);
      world.spawn(Sky());
      if (!loaded.hasCamera) spawnFramingCamera(world, loaded);
      else world.add(world.query(Camera)[0], FlyCamera({ speed: radiusOf(loaded) / 2 }));
    },
  };
}

function radiusOf({ bounds: { min, max } }: Model): number {
  const radius = Math.hypot(max[0] - min[0], max[1] - min[1], max[2] - min[2]) / 2;
  return radius > 0 && radius < Infinity ? radius : 1;
}

function spawnFramingCamera(world: World, loaded: Model): void {
  const { min, max } = loaded.bounds;
  const distance = radiusOf(loaded) / Math.sin((FIELD_OF_VIEW_DEGREES * Math.PI) / 360);
  const point = (out: number): Vec3 => {
    const [x, y, z] = [0, 1, 2].map((axis) => ((min[axis] + max[axis]) / 2 || 0) + VIEW_DIRECTION[axis] * out);
    return [x, y, z];
  };
  world.spawn(
    Transform({ position: point(distance), rotation: lookAt(point(distance), point(0)) }),
    Camera({ fieldOfView: FIELD_OF_VIEW_DEGREES, near: distance / 1000 }),
    OrbitCamera({ target: point(0) }),
  );
}
