import {
  Animator,
  Camera,
  type Entity,
  FlyCamera,
  lookAt,
  OrbitCamera,
  Sky,
  Transform,
  type Vec3,
  type World,
} from 'scarp';
import { animation, playClip } from 'scarp/animation';
import { loadModel, type Model, ModelRoot, spawnModel } from 'scarp/models';
import type { Scene, SceneOptions } from './scene.js';

const FIELD_OF_VIEW_DEGREES = 40;
/** From the model towards the camera: in front, and a little above. */
const VIEW_DIRECTION: Vec3 = [0.25, 0.3, 0.92];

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
      world.spawn(Sky());
      if (!loaded.hasCamera) spawnFramingCamera(world, loaded);
      else world.add(world.query(Camera)[0], FlyCamera({ speed: radiusOf(loaded) / 2 }));
    },
    overlay: ({ world }, layer) => layer.append(...Array.from(world.query(Animator), (root) => clipMenu(world, root))),
  };
}

/** Choosing a clip cross-fades to it. */
function clipMenu(world: World, root: Entity): HTMLElement {
  const menu = document.createElement('select');
  for (const { name } of world.get(root, ModelRoot).model?.clips ?? []) menu.add(new Option(name, name));
  menu.value = world.get(root, Animator).clip ?? '';
  menu.className = 'card';
  menu.ariaLabel = 'Clip';
  menu.style.cssText = 'position: absolute; top: 56px; left: 12px; pointer-events: auto; color: inherit; font: inherit';
  menu.addEventListener('change', () => playClip(world, root, menu.value));
  return menu;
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
