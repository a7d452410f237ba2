import { Animator, ClipFinished, MorphWeights, type Playback } from '../../components/animation.js';
import { ModelRoot } from '../../components/model.js';
import { Transform } from '../../components/transform.js';
import type { Store } from '../../engine/ecs/component.js';
import type { Entity } from '../../engine/ecs/handle.js';
import { defineResource } from '../../engine/ecs/keys.js';
import type { World } from '../../engine/ecs/world.js';
import { type BoundClip, type Rig, rigOf } from './rig.js';
import { mixPoses, samplePose } from './sample.js';

export const CurrentAnimators = defineResource<Animators>('animators', { providedBy: 'the animation() plugin' });

/** Moves each `Animator` on in time, and its model's nodes into the pose. All that matters is in the components. */
export class Animators {
  readonly #world: World;
  readonly #store: Store<typeof Animator.schema>;
  readonly #roots: Store<typeof ModelRoot.schema>;
  readonly #transforms: Store<typeof Transform.schema>;
  readonly #morphs: Store<typeof MorphWeights.schema>;
  /** The clip of the entity in hand. */
  readonly #playing: Playback = { clip: null, time: 0, speed: 1, loop: true, share: 1 };
  readonly #mix = { share: 0 };
  #seconds = 0;
  #pose = new Float64Array(0);
  #otherPose = new Float64Array(0);

  constructor(world: World) {
    this.#world = world;
    this.#store = world.store(Animator);
    this.#roots = world.store(ModelRoot);
    this.#transforms = world.store(Transform);
    this.#morphs = world.store(MorphWeights);
  }

  update(seconds: number): void {
    const { clip, fadingOut } = this.#store;
    const entities = this.#world.query(Animator);
    this.#seconds = seconds;
    for (let i = 0; i < entities.length; i++) {
      const entity = entities[i];
      if (clip[entity] === null && fadingOut[entity].length === 0) continue;
      const rig = this.#rigOf(entity);
      const finishes = this.#play(entity, rig);
      if (fadingOut[entity].length > 0) this.#crossFade(entity, rig);
      this.#applyPose(entity, rig);
      if (finishes)
        this.#world.emit(ClipFinished, { entity: this.#world.handle(entity), clip: clip[entity] as string });
    }
  }

  #rigOf(entity: Entity): Rig {
    const rig = rigOf(this.#roots.model[entity], this.#store.clips[entity]);
    if (this.#pose.length < rig.restPose.length) {
      this.#pose = new Float64Array(rig.restPose.length);
      this.#otherPose = new Float64Array(rig.restPose.length);
    }
    return rig;
  }

  /** Returns whether the clip has just finished. */
  #play(entity: Entity, rig: Rig): boolean {
    const { clip: names, time, speed, loop, finished } = this.#store;
    const clip = rig.clip(names[entity]);
    const playing = this.#playing;
    playing.time = time[entity];
    playing.speed = speed[entity];
    playing.loop = loop[entity] === 1;
    this.#advance(playing, clip);
    samplePose(rig, clip, playing, this.#pose);
    time[entity] = playing.time;
    if (playing.speed === 0 || names[entity] === null) return false;
    const before = finished[entity];
    finished[entity] = !playing.loop && playing.time === (playing.speed > 0 ? clip.duration : 0) ? 1 : 0;
    return finished[entity] > before;
  }

  #advance(playback: Playback, { duration }: BoundClip): void {
    const time = playback.time + playback.speed * this.#seconds;
    const wraps = playback.loop && duration > 0;
    const wrapped = wraps ? time - duration * Math.floor(time / duration) : time;
    playback.time = Math.min(Math.max(wrapped, 0), duration);
  }

  /** Mixes in the clips that are on their way out. They go on playing meanwhile. */
  #crossFade(entity: Entity, rig: Rig): void {
    const { weight, fade, fadingOut } = this.#store;
    weight[entity] = fade[entity] > 0 ? Math.min(1, weight[entity] + this.#seconds / fade[entity]) : 1;
    if (weight[entity] === 1) fadingOut[entity] = Animator.schema.fadingOut.initial;
    const playbacks = fadingOut[entity];
    let mixed = weight[entity];
    for (let index = 0; index < playbacks.length; index++) {
      const playback = playbacks[index];
      const clip = rig.clip(playback.clip);
      const own = playback.share * (1 - weight[entity]);
      mixed += own;
      this.#mix.share = own / mixed;
      this.#advance(playback, clip);
      samplePose(rig, clip, playback, this.#otherPose);
      mixPoses(rig, this.#pose, this.#otherPose, this.#mix);
    }
  }

  #applyPose(entity: Entity, { channels }: Rig): void {
    const nodes = this.#roots.nodes[entity];
    const pose = this.#pose;
    const { position, rotation, scale } = this.#transforms;
    for (let index = 0; index < channels.length; index++) {
      const { node, property, start, width } = channels[index];
      const handle = nodes[node];
      // A save holds null for a node that was despawned.
      if (!handle?.alive) continue;
      if (property === 'weights') {
        if (!this.#world.has(handle.entity, MorphWeights)) continue;
        const weights = this.#morphs.weights[handle.entity];
        for (let part = 0; part < width; part++) weights[part] = pose[start + part];
      } else {
        const column = property === 'rotation' ? rotation : property === 'position' ? position : scale;
        for (let part = 0; part < width; part++) column[width * handle.entity + part] = pose[start + part];
      }
    }
  }
}
