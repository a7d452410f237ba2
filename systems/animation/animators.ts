import { Animator, ClipEventReached, ClipFinished, type Playback } from '../../components/animation.js';
import { ModelRoot } from '../../components/model.js';
import { Transform } from '../../components/transform.js';
import { withRoom } from '../../engine/arrays.js';
import type { Columns, Store } from '../../engine/ecs/component.js';
import type { Entity } from '../../engine/ecs/handle.js';
import { defineResource } from '../../engine/ecs/keys.js';
import { Still } from '../../engine/ecs/still.js';
import type { World } from '../../engine/ecs/world.js';
import { ScarpError } from '../../engine/errors.js';
import { BoundBlend, type Motion, stretchesOf } from './blend-space.js';
import { eventsIn } from './clip-events.js';
import { fadeLayer } from './layers.js';
import { Player } from './player.js';
import { Poser } from './poser.js';
import { RootMotion } from './root-motion.js';

export const CurrentAnimators = defineResource<Animators>('animators', { providedBy: 'the animation() plugin' });

/**
 * Moves each `Animator` on in time, and its model's nodes into the pose if that is due. All that matters is in the
 * components.
 */
export class Animators {
  /** By root. An `Animator` has one from when it first plays. */
  readonly players: (Player | undefined)[] = [];
  readonly poser: Poser;
  readonly #world: World;
  readonly #store: Store<typeof Animator.schema>;
  readonly #roots: Columns<typeof ModelRoot.schema>;
  /** The root of the model that each entity is a part of, or 0. */
  #owners = new Uint32Array(0);
  #seconds = 0;
  #frame = 0;
  /** The events that the model in hand has passed. */
  readonly #passed: string[] = [];

  constructor(world: World) {
    this.#world = world;
    this.#store = world.store(Animator);
    this.#roots = world.columns(ModelRoot);
    this.poser = new Poser(world);
    world.onRemove(Animator, (root) => this.#release(root));
    world.onRemove(Transform, (entity) => {
      if (entity < this.#owners.length) this.#owners[entity] = 0;
    });
    world.onAdd(Still, (entity) => {
      const player = this.ownerOf(entity);
      if (player) player.isMovable = false;
    });
  }

  ownerOf(entity: Entity): Player | undefined {
    return entity < this.#owners.length ? this.players[this.#owners[entity]] : undefined;
  }

  setOwner(entity: Entity, root: Entity): void {
    this.#owners = withRoom(this.#owners, entity + 1);
    this.#owners[entity] = root;
  }

  update(seconds: number): void {
    const { clip, fadingOut, layers } = this.#store;
    const entities = this.#world.query(Animator);
    while (this.players.length < clip.length) this.players.push(undefined);
    this.#seconds = seconds;
    this.#frame++;
    for (let i = 0; i < entities.length; i++) {
      const entity = entities[i];
      if (clip[entity] === null && fadingOut[entity].length + layers[entity].length === 0) continue;
      const player = this.#playerOf(entity);
      const finishes = this.#play(player);
      if (finishes || this.#isDue(player, i)) this.poser.pose(player);
      if (this.#passed.length > 0) {
        for (const name of this.#passed.splice(0))
          this.#world.emit(ClipEventReached, { entity: this.#world.handle(entity), name });
      }
      if (finishes)
        this.#world.emit(ClipFinished, { entity: this.#world.handle(entity), clip: clip[entity] as string });
    }
  }

  #playerOf(root: Entity): Player {
    const model = this.#roots.model[root];
    const nodes = this.#roots.nodes[root];
    const clips = this.#store.clips[root];
    let player = this.players[root];
    if (player?.model !== model || player.nodes !== nodes || player.clips !== clips) {
      this.#release(root);
      player = new Player(root, model, nodes, clips);
      this.players[root] = player;
      for (const node of nodes) if (node?.alive && node.entity !== root) this.setOwner(node.entity, root);
    }
    if (!player.isMovable) this.#checkMovable(player);
    return player;
  }

  #checkMovable(player: Player): void {
    for (const { node } of player.rig.channels) {
      const handle = player.nodes[node];
      if (!(handle && this.#world.has(handle, Still))) continue;
      const { name } = player.model.nodes[node];
      throw new ScarpError('bad-usage', `A clip moves the node "${name}", so that cannot be Still as well.`);
    }
    player.isMovable = true;
  }

  /** The model is left in the pose that it had reached. */
  #release(root: Entity): void {
    const player = this.players[root];
    if (!player) return;
    if (player.members) this.poser.catchUp(player);
    this.players[root] = undefined;
    const entities = player.members ?? player.nodes.flatMap((node) => (node?.alive ? node.entity : []));
    for (const entity of entities) if (this.#owners[entity] === root) this.#owners[entity] = 0;
  }

  /** Returns whether the clip has just finished. */
  #play(player: Player): boolean {
    const { clip: names, time, speed, loop, finished } = this.#store;
    const { root, playing } = player;
    const name = names[root];
    const switched = this.#followSettings(player) || name !== playing.clip;
    if (switched) player.clip = player.motionOf(name);
    const jumped = switched || time[root] !== playing.time;
    playing.clip = name;
    playing.time = time[root];
    playing.speed = speed[root];
    playing.loop = loop[root] === 1;
    this.#crossFade(player);
    this.#advance(player, playing, player.clip, playing.share, true);
    if (player.layers.length + this.#store.layers[root].length > 0) this.#playLayers(player);
    player.rootMotion?.apply(this.#world, root, this.#seconds);
    time[root] = playing.time;
    // When time stands still, as for a capture, a pose that is seen is exact.
    player.lag += jumped || this.#seconds === 0 ? Infinity : this.#seconds * Math.max(1, Math.abs(playing.speed));
    if (playing.speed === 0 || name === null) return false;
    const before = finished[root];
    finished[root] = !playing.loop && playing.time === (playing.speed > 0 ? player.clip.duration : 0) ? 1 : 0;
    return finished[root] > before;
  }

  /** Returns whether its blend spaces have been replaced. */
  #followSettings(player: Player): boolean {
    const { blendSpaces, blendAt, rootMotion } = this.#store;
    const { root, model, rig } = player;
    const node = rootMotion[root];
    if (node !== (player.rootMotion?.name ?? null))
      player.rootMotion = node === null ? undefined : new RootMotion(model, rig, node);
    const isReplaced = player.blendSpaces !== blendSpaces[root];
    if (isReplaced) player.setBlendSpaces(blendSpaces[root]);
    if (player.blends.size > 0)
      for (const blend of player.blends.values()) blend.weigh(blendAt[2 * root], blendAt[2 * root + 1]);
    return isReplaced;
  }

  /** `share` is its part in the root motion. */
  #advance({ rootMotion }: Player, playback: Playback, motion: Motion, share: number, isHeard: boolean): void {
    const { duration } = motion;
    const isBlend = motion instanceof BoundBlend;
    const wraps = playback.loop && duration > 0;
    const from = wraps ? playback.time : Math.min(playback.time, duration);
    const time = playback.time + (playback.speed * this.#seconds) / (isBlend ? motion.seconds : 1);
    const wrapped = wraps ? time - duration * Math.floor(time / duration) : time;
    playback.time = Math.min(Math.max(wrapped, 0), duration);
    if (!(rootMotion || isBlend || motion.events)) return;
    const stretches = stretchesOf(motion, from, wraps ? time : playback.time);
    if (isHeard) this.#passed.push(...eventsIn(stretches[0], wraps));
    if (share > 0) for (const stretch of stretches) rootMotion?.add(stretch, share, wraps);
  }

  #playLayers(player: Player): void {
    const { layers } = this.#store;
    const { root, rig } = player;
    for (const layer of layers[root]) this.#advance(player, layer, rig.clip(layer.clip), 0, true);
    const kept = layers[root].filter((layer) => fadeLayer(layer, rig.clip(layer.clip).duration, this.#seconds));
    if (kept.length < layers[root].length) {
      layers[root] = kept;
      player.lag = Infinity;
    }
    player.layers = layers[root];
  }

  /** The clips that are on their way out go on playing meanwhile. */
  #crossFade(player: Player): void {
    const { weight, fade, fadingOut } = this.#store;
    const { root } = player;
    if (fadingOut[root].length > 0) {
      weight[root] = fade[root] > 0 ? Math.min(1, weight[root] + this.#seconds / fade[root]) : 1;
      if (weight[root] === 1) fadingOut[root] = Animator.schema.fadingOut.initial;
      for (const playback of fadingOut[root])
        this.#advance(player, playback, player.motionOf(playback.clip), playback.share * (1 - weight[root]), false);
    }
    player.fadingOut = fadingOut[root];
    player.playing.share = weight[root];
  }

  /** Models with the same rate take turns, by their place in the list, so that every frame has a like share of them. */
  #isDue({ root, lag, allowedLag, playing }: Player, place: number): boolean {
    if (this.#store.alwaysPosed[root] === 1 || allowedLag === 0 || lag > allowedLag) return true;
    // A game that has been given the nodes may read them from the columns at any time.
    if (this.#world.isHandedOut(ModelRoot, root)) return true;
    if (allowedLag === Infinity) return false;
    const frames = 1 + Math.floor(allowedLag / (this.#seconds * Math.max(1, Math.abs(playing.speed))));
    return (this.#frame + place) % frames === 0;
  }
}
