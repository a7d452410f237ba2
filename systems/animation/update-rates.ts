import { Animator, MorphWeights } from '../../components/animation.js';
import { Mesh } from '../../components/mesh.js';
import { ModelRoot } from '../../components/model.js';
import { Interpolated, Parent, SceneGraph, Transform, WorldMatrices } from '../../components/transform.js';
import type { Entity } from '../../engine/ecs/handle.js';
import type { Watch } from '../../engine/ecs/watch.js';
import type { World } from '../../engine/ecs/world.js';
import type { Animators } from './animators.js';
import { undisturbedMembers } from './dependents.js';
import { extentOf } from './extent.js';
import type { Player } from './player.js';
import { Viewers } from './viewers.js';

/** A pose may be this many seconds old, over the pixels across its sphere. What crosses that in half a second is a pixel out. */
const LAG_PIXEL_SECONDS = 0.5;
const LONGEST_LAG_SECONDS = 0.1;
/** A lag shorter than any frame saves nothing. */
const SHORTEST_LAG_SECONDS = 1 / 250;
/** A model that something depends on is searched again after this many frames, in case that has gone. */
const SEARCH_FRAMES = 60;

/**
 * Decides, once a frame's matrices are made, how far behind its time each model's pose may be. One that is further behind
 * than that, as after a camera's cut, is posed at once, and so is right in the same frame.
 */
export class UpdateRates {
  readonly #world: World;
  readonly #animators: Animators;
  #edits: Watch | undefined;
  #reviews = 0;

  constructor(world: World, animators: Animators) {
    this.#world = world;
    this.#animators = animators;
    for (const component of [Transform, MorphWeights]) world.onGet(component, (entity) => this.#prepareToRead(entity));
    world.onGet(ModelRoot, (root) => this.#prepareNodes(root));
  }

  review(): void {
    const world = this.#world;
    const roots = world.query(Animator);
    this.#reviews++;
    if (roots.length === 0) {
      this.#edits?.close();
      this.#edits = undefined;
      return;
    }
    this.#noticeEdits();
    const viewers = new Viewers(world);
    const { players, poser } = this.#animators;
    const { matrices, changed, changedCount } = world.resource(WorldMatrices);
    for (let i = 0; i < changedCount; i++) {
      const player = changed[i] < players.length ? players[changed[i]] : undefined;
      if (player) player.isPlaced = false;
    }
    const caughtUp: Entity[] = [];
    for (let i = 0; i < roots.length; i++) {
      const player = players[roots[i]];
      if (!player) continue;
      this.#rate(player, viewers, matrices);
      if (player.lag > player.allowedLag) {
        poser.catchUp(player);
        this.#listNodes(player, caughtUp);
      }
      player.wasPosed = false;
    }
    if (caughtUp.length > 0) world.resource(SceneGraph).refresh(caughtUp);
  }

  #prepareToRead(entity: Entity): void {
    const player = this.#animators.ownerOf(entity);
    if (player?.members) this.#animators.poser.catchUp(player);
  }

  /** The game is being given the nodes, and may look at their columns and matrices at once. */
  #prepareNodes(root: Entity): void {
    const player = this.#animators.players[root];
    if (!(player?.members && player.lag > 0 && this.#world.isHandedOut(ModelRoot, root))) return;
    this.#animators.poser.catchUp(player);
    this.#world.resource(SceneGraph).refresh(this.#listNodes(player, []), true);
  }

  /** Adds to a list the nodes whose matrices can be made out of turn. */
  #listNodes({ nodes }: Player, list: Entity[]): Entity[] {
    const world = this.#world;
    for (const node of nodes) {
      if (node && world.has(node, Transform) && !world.has(node, Interpolated)) list.push(node.entity);
    }
    return list;
  }

  /** Finds the models in which the game has added, set or moved something, or hung something from a node. */
  #noticeEdits(): void {
    this.#edits ??= this.#world.watch();
    const { posed, posedCount } = this.#world.resource(SceneGraph);
    const { entities, count } = this.#edits;
    const parents = this.#world.columns(Parent).entity;
    const animators = this.#animators;
    for (let i = 0; i < posedCount + count; i++) {
      const entity = i < posedCount ? posed[i] : entities[i - posedCount];
      const owner = animators.ownerOf(entity);
      if (owner && !(i < posedCount && owner.wasPosed)) this.#disturb(owner);
      const parent = entity < parents.length ? parents[entity] : null;
      const carrier = parent ? animators.ownerOf(parent.entity) : undefined;
      if (carrier && carrier !== owner) this.#disturb(carrier);
    }
    this.#edits.clear();
  }

  #disturb(player: Player): void {
    if (!player.members) return;
    player.members = undefined;
    player.allowedLag = 0;
    player.nextSearch = this.#reviews + SEARCH_FRAMES;
  }

  #rate(player: Player, viewers: Viewers, matrices: Float64Array): void {
    player.allowedLag = 0;
    if (!viewers.hasCamera || this.#reviews < player.nextSearch) return;
    const { sphere } = player;
    if (!player.isPlaced) placeSphere(player, matrices);
    viewers.measure(sphere);
    const lag = sphere.pixels === 0 ? Infinity : Math.min(LONGEST_LAG_SECONDS, LAG_PIXEL_SECONDS / sphere.pixels);
    if (!(lag >= SHORTEST_LAG_SECONDS)) return;
    if (player.members) player.allowedLag = lag;
    else if (this.#search(player)) this.#rate(player, viewers, matrices);
  }

  /** Returns whether only the picture depends on the model's pose. One that is not deformed may be a door or a lift. */
  #search(player: Player): boolean {
    const { model, rig, root } = player;
    const { poser } = this.#animators;
    const isDeformed = model.nodes.some(({ parts }) => parts.some((part) => part.deformation));
    const isFree =
      isDeformed && rig.settings.length === 0 && !rig.channels.some((channel) => poser.isOverruled(player, channel));
    const members = isFree ? undisturbedMembers(this.#world, player, extentOf(model, rig)) : undefined;
    if (!members) {
      // Copies that were spawned together come to be searched in different frames.
      player.nextSearch = this.#reviews + SEARCH_FRAMES + Math.floor(SEARCH_FRAMES * ((root * Math.SQRT2) % 1));
      return false;
    }
    const { material } = this.#world.columns(Mesh);
    player.members = members;
    player.padding = 0;
    player.isPlaced = false;
    for (const member of members) {
      this.#animators.setOwner(member, root);
      player.padding = Math.max(player.padding, material[member]?.vertex?.reach ?? 0);
    }
    return true;
  }
}

/** The root's greatest stretch is bounded by Gershgorin's theorem, which is exact unless the matrix shears. */
function placeSphere(player: Player, matrices: Float64Array): void {
  const { root, sphere, model, rig, padding } = player;
  const at = 16 * root;
  let squared = 0;
  for (let first = at; first < at + 12; first += 4) {
    let sum = 0;
    for (let second = at; second < at + 12; second += 4) {
      sum += Math.abs(
        matrices[first] * matrices[second] +
          matrices[first + 1] * matrices[second + 1] +
          matrices[first + 2] * matrices[second + 2],
      );
    }
    squared = Math.max(squared, sum);
  }
  sphere.x = matrices[at + 12];
  sphere.y = matrices[at + 13];
  sphere.z = matrices[at + 14];
  sphere.radius = extentOf(model, rig).radius * Math.sqrt(squared) + padding;
  player.isPlaced = true;
}
