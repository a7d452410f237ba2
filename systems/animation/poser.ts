import { MorphWeights } from '../../components/animation.js';
import { Transform } from '../../components/transform.js';
import type { Store } from '../../engine/ecs/component.js';
import type { Entity } from '../../engine/ecs/handle.js';
import type { World } from '../../engine/ecs/world.js';
import { sampleMotion } from './blend-space.js';
import { applyLayers } from './layers.js';
import type { Player } from './player.js';
import type { Channel } from './rig.js';
import { mixPoses } from './sample.js';
import { writeSettings } from './settings.js';

type Numbers = Float64Array | number[];

/** Samples a player's clips, and writes the pose to its model's nodes. */
export class Poser {
  readonly #world: World;
  readonly #transforms: Store<typeof Transform.schema>;
  readonly #morphs: Store<typeof MorphWeights.schema>;
  readonly #mix = { share: 0 };
  #otherPose = new Float64Array(0);

  constructor(world: World) {
    this.#world = world;
    this.#transforms = world.store(Transform);
    this.#morphs = world.store(MorphWeights);
  }

  pose(player: Player): void {
    this.#sample(player);
    const { channels } = player.rig;
    for (let index = 0; index < channels.length; index++) this.#write(player, channels[index]);
    if (player.rig.settings.length > 0) writeSettings(this.#world, player);
  }

  /** Poses a model out of turn, if it is behind. What the game has overruled since is left, as if this had come first. */
  catchUp(player: Player): void {
    if (player.lag === 0) return;
    const channels = player.rig.channels.filter((channel) => !this.isOverruled(player, channel));
    this.#sample(player);
    for (const channel of channels) this.#write(player, channel);
  }

  /** Whether a channel holds anything but what was last written to it. */
  isOverruled({ nodes, pose }: Player, { node, property, start, width }: Channel): boolean {
    const handle = nodes[node];
    const column = handle?.alive && this.#columnOf(handle.entity, property);
    if (!column) return false;
    const first = property === 'weights' ? 0 : width * handle.entity;
    for (let part = 0; part < width; part++) if (column[first + part] !== pose[start + part]) return true;
    return false;
  }

  #sample(player: Player): void {
    const { rig, pose, playing, fadingOut } = player;
    player.lag = 0;
    player.wasPosed = true;
    sampleMotion(rig, player.clip, playing, pose);
    if (this.#otherPose.length < pose.length) this.#otherPose = new Float64Array(pose.length);
    let mixed = playing.share;
    for (let index = 0; index < fadingOut.length; index++) {
      const playback = fadingOut[index];
      const own = playback.share * (1 - playing.share);
      mixed += own;
      this.#mix.share = own / mixed;
      sampleMotion(rig, player.motionOf(playback.clip), playback, this.#otherPose);
      mixPoses(rig, pose, this.#otherPose, this.#mix);
    }
    player.rootMotion?.pin(pose);
    if (player.layers.length > 0) applyLayers(player);
  }

  #write({ nodes, pose }: Player, { node, property, start, width }: Channel): void {
    const handle = nodes[node];
    const column = handle?.alive && this.#columnOf(handle.entity, property);
    if (!column) return;
    const first = property === 'weights' ? 0 : width * handle.entity;
    for (let part = 0; part < width; part++) column[first + part] = pose[start + part];
  }

  #columnOf(entity: Entity, property: Channel['property']): Numbers | undefined {
    const transforms = this.#transforms;
    if (property === 'rotation') return transforms.rotation;
    if (property !== 'weights') return property === 'position' ? transforms.position : transforms.scale;
    return this.#world.has(entity, MorphWeights) ? this.#morphs.weights[entity] : undefined;
  }
}
