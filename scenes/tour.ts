import { mat4, quat, vec3 } from 'gl-matrix';
import {
  type App,
  Camera,
  type Entity,
  Ground,
  type GroundQueries,
  Mesh,
  type Region,
  Transform,
  type Vec3,
  type World,
  worldMatrixOf,
} from 'scarp';

const METRES_PER_SECOND = 60;
const CLEARANCE_METRES = 5;
/** The flight turns back after this share of the terrain's width. */
const REACH = 0.2;
/** No path goes to and fro faster than this. */
const RADIANS_PER_SECOND = 1;
const SWING_RADIANS = 0.3;
/** How far ahead the camera is taken to look when there is nothing there. */
const EMPTY_DEPTH_METRES = 10;

interface Pose {
  readonly position: Vec3;
  readonly rotation: [number, number, number, number];
}
type Path = (seconds: number) => Pose;

const forwardOf = ({ rotation }: Pose): vec3 => vec3.transformQuat([0, 0, 0], [0, 0, -1], rotation);

function poseOf(matrix: mat4): Pose {
  const pose: Pose = { position: [matrix[12], matrix[13], matrix[14]], rotation: [0, 0, 0, 1] };
  mat4.getRotation(pose.rotation, matrix);
  return pose;
}

/** Out along the line of sight and back, so that streaming has work. */
function flight(start: Pose, ground: GroundQueries): Path {
  const [east, , south] = forwardOf(start);
  const heading = Math.atan2(east, south);
  const reach = REACH * (ground.extent as Region).maxX;
  const pace = Math.min(METRES_PER_SECOND / reach, RADIANS_PER_SECOND);
  const [fromX, y, fromZ] = start.position;
  return (seconds) => {
    const distance = reach * Math.sin(seconds * pace);
    const [x, z] = [fromX + Math.sin(heading) * distance, fromZ + Math.cos(heading) * distance];
    return { ...start, position: [x, Math.max(y, ground.heightAt(x, z) + CLEARANCE_METRES || -Infinity), z] };
  };
}

/** From side to side round the middle of the meshes ahead, so that culling, shadows and history have work. */
function swing(start: Pose, world: World): Path {
  const forward = forwardOf(start);
  const depths = Array.from(world.query(Mesh), (entity) => {
    const { position } = poseOf(worldMatrixOf(world, entity));
    return vec3.dot(vec3.subtract(position, position, start.position), forward);
  }).filter((depth) => depth > 0);
  const depth = depths.sort((a, b) => a - b)[depths.length >> 1] ?? EMPTY_DEPTH_METRES;
  const pivot = vec3.scaleAndAdd([0, 0, 0], start.position, forward, depth);
  return (seconds) => {
    const angle = SWING_RADIANS * Math.sin(seconds * RADIANS_PER_SECOND);
    const pose: Pose = { position: [0, 0, 0], rotation: [0, 0, 0, 1] };
    vec3.rotateY(pose.position, start.position, pivot, angle);
    quat.multiply(pose.rotation, quat.rotateY(pose.rotation, pose.rotation, angle), start.rotation);
    return pose;
  };
}

function activeCameras(world: World): Entity[] {
  return [...world.query(Camera)].filter((entity) => world.get(entity, Camera).active);
}

/** Runs one step, to see whether the scene moves its own camera. If not, this takes over, the same way on every run. */
export async function addTour(app: App): Promise<void> {
  const { world } = app;
  const [before] = activeCameras(world).map((entity) => worldMatrixOf(world, entity));
  await app.advance();
  const cameras = activeCameras(world);
  if (!(before && cameras.length > 0 && mat4.exactEquals(before, worldMatrixOf(world, cameras[0])))) return;
  const start = poseOf(before);
  const ground = world.resource(Ground);
  const path = ground.grid ? flight(start, ground) : swing(start, world);
  // A new entity, because the scene's own may have a parent or a controller.
  const camera = world.spawn(Transform(start), Camera(world.get(cameras[0], Camera)));
  for (const entity of cameras) world.set(entity, Camera, { active: false });
  let seconds = 0;
  app.addSystem('update', 'camera path', ({ dt }) => {
    seconds += dt;
    world.set(camera, Transform, path(seconds));
  });
}
