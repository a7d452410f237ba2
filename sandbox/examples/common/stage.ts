// What most examples stand on.
import {
  boxMesh,
  Camera,
  DirectionalLight,
  type Entity,
  lookAt,
  type Material,
  Mesh,
  OrbitCamera,
  Sky,
  Transform,
  type Vec3,
  type World,
} from 'scarp';

export function spawnDaylight(world: World, towardsSun: Vec3 = [-2, 2.2, 1.5]): void {
  world.spawn(Sky());
  world.spawn(Transform({ rotation: lookAt(towardsSun, [0, 0, 0]) }), DirectionalLight());
}

/** Its top is at y = 0. */
export function spawnFloor(
  world: World,
  material: Material = { baseColor: [0.09, 0.085, 0.075], roughness: 0.9 },
): Entity {
  return world.spawn(
    Transform({ position: [0, -0.5, 0], scale: [400, 1, 400] }),
    Mesh({ geometry: boxMesh(), material }),
  );
}

/** In the sandbox, a drag circles the target. */
export function spawnCamera(world: World, position: Vec3, target: Vec3): Entity {
  return world.spawn(
    Transform({ position, rotation: lookAt(position, target) }),
    Camera({ fieldOfView: 45 }),
    OrbitCamera({ target }),
  );
}
