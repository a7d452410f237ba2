import { Animator } from '../../components/animation.js';
import { ModelRoot } from '../../components/model.js';
import type { World } from '../../engine/ecs/world.js';
import { badSave } from './envelope.js';

/** A model that was edited since the save would be drawn with the wrong joints, or throw in every frame. */
export function checkModels(world: World): void {
  for (const root of world.query(ModelRoot)) {
    const { model, nodes } = world.get(root, ModelRoot);
    if (!model) continue;
    if (nodes.length !== model.nodes.length) {
      throw badSave(`it holds a model of ${nodes.length} nodes, which now has ${model.nodes.length}.`);
    }
    if (!world.has(root, Animator)) continue;
    const { clip, clips, fadingOut } = world.get(root, Animator);
    const known = [null, ...[...model.clips, ...clips].map(({ name }) => name)];
    const lost = [clip, ...fadingOut.map((playback) => playback.clip)].find((name) => !known.includes(name));
    if (lost !== undefined) throw badSave(`it plays the clip "${lost}", which its model no longer has.`);
  }
}
