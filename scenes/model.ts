import { vec3 } from 'gl-matrix';
import {
  Animator,
  Camera,
  DirectionalLight,
  type Entity,
  FlyCamera,
  lookAt,
  OrbitCamera,
  Sky,
  Transform,
  type Vec3,
  Viewport,
  type World,
  worldMatrixOf,
} from 'scarp';
import { animation, playClip } from 'scarp/animation';
import { loadModel, type Model, ModelRoot, spawnModel } from 'scarp/models';
import { setAtmosphere } from './atmosphere.js';
import type { Scene, SceneOptions } from './scene.js';

const FIELD_OF_VIEW_DEGREES = 40;
/** From the model towards the camera: in front, and a little above. */
const VIEW_DIRECTION = vec3.normalize([0, 0, 0], [0.25, 0.3, 0.92]);
/** The share of the picture that a still model may span. */
const FILL = 0.85;
const STUDIO_GREY: Vec3 = [0.5, 0.5, 0.5];
/** The sine of 5°. */
const LOWEST_SUN = 0.087;

/** A glTF or OBJ file with its own camera, lights and probes, under the sky. It plays a clip if it has one. */
export function model(source: string, { clip, time }: SceneOptions): Scene {
  return {
    plugins: () => [animation()],
    async setup({ world }) {
      const loaded = await loadModel(source);
      const root = spawnModel(world, loaded);
      const playing = clip ?? loaded.clips.at(0)?.name;
      if (playing !== undefined)
        playClip(world, root, playing, time === undefined ? {} : { time, speed: 0, loop: false });
      world.spawn(Sky(hasLowSun(world) ? { color: STUDIO_GREY } : {}));
      if (!loaded.hasCamera) spawnFramingCamera(world, loaded);
      else world.add(world.query(Camera)[0], FlyCamera({ speed: radiusOf(loaded) / 2 }));
    },
    overlay: ({ world }, layer) => layer.append(...Array.from(world.query(Animator), (root) => clipMenu(world, root))),
  };
}

/** A file's light that shines level or upwards is no sunset, but the sky's air would redden it or put it out. */
function hasLowSun(world: World): boolean {
  const [sun] = world.query(DirectionalLight);
  return sun !== undefined && vec3.normalize([0, 0, 0], worldMatrixOf(world, sun).subarray(8, 11))[1] < LOWEST_SUN;
}

/** Choosing a clip cross-fades to it. */
function clipMenu(world: World, root: Entity): HTMLElement {
  const menu = document.createElement('select');
  for (const { name } of world.columns(ModelRoot).model[root]?.clips ?? []) menu.add(new Option(name, name));
  menu.value = world.get(root, Animator).clip ?? '';
  menu.className = 'card';
  menu.ariaLabel = 'Clip';
  menu.style.cssText = 'top: 50px; width: auto; height: auto; pointer-events: auto';
  menu.addEventListener('change', () => playClip(world, root, menu.value));
  return menu;
}

function radiusOf({ bounds: { min, max } }: Model): number {
  const radius = Math.hypot(max[0] - min[0], max[1] - min[1], max[2] - min[2]) / 2;
  return radius > 0 && radius < Infinity ? radius : 1;
}

/** How far from the model's centre all of it is in view. */
function framingDistance(loaded: Model, aspect: number): number {
  const halfAngle = (FIELD_OF_VIEW_DEGREES * Math.PI) / 360;
  const { min, max } = loaded.bounds;
  const right = vec3.normalize([0, 0, 0], vec3.cross([0, 0, 0], [0, 1, 0], VIEW_DIRECTION));
  const up = vec3.cross([0, 0, 0], VIEW_DIRECTION, right);
  // A clip may take it out of its box.
  let distance = radiusOf(loaded) / (loaded.clips.length > 0 ? Math.sin(halfAngle) : 1);
  for (let corner = 0; corner < 8; corner++) {
    const offset = max.map((high, axis) => (high - min[axis]) * (((corner >> axis) & 1) - 0.5));
    const span = Math.max(Math.abs(vec3.dot(offset, right)) / aspect, Math.abs(vec3.dot(offset, up)));
    distance = Math.max(distance, vec3.dot(offset, VIEW_DIRECTION) + span / (FILL * Math.tan(halfAngle)) || 0);
  }
  return distance;
}

function spawnFramingCamera(world: World, loaded: Model): void {
  const { min, max } = loaded.bounds;
  const { width, height } = world.resource(Viewport);
  const distance = framingDistance(loaded, width / height);
  // Its units may be anything, and a model in millimetres would be lost in the haze.
  setAtmosphere(world, { fog: 0 });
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
