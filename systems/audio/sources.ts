// Keeps each source's place in its sound, whether it is heard or not, and gives voices to those that matter most.
import { AudioSource, type Sound, SoundEnded } from '../../components/audio.js';
import { worldMatrixOf } from '../../components/pose.js';
import { Transform } from '../../components/transform.js';
import type { Entity, EntityHandle } from '../../engine/ecs/handle.js';
import type { World } from '../../engine/ecs/world.js';
import { ScarpError } from '../../engine/errors.js';
import type { Vec3 } from '../../engine/math/types.js';
import type { SoundLibrary } from './library.js';
import { gainAt, type Listener } from './listener.js';
import type { Mixer } from './mixer.js';
import { Voice } from './voice.js';

/** A voice keeps its place against one that is not this much louder, so that two do not trade it in every frame. */
const HOLDING_RATIO = 1.25;
/** Each voice's line to the listener is tried once in this many frames. */
const FRAMES_BETWEEN_RAYS = 8;
const AHEAD: Vec3 = [0, 0, -1];
const matrix = new Float64Array(16);

interface Heard {
  readonly handle: EntityHandle;
  readonly voice: Voice;
  readonly sound: Sound;
  readonly bus: string;
  readonly isPlaced: boolean;
  /** The source's `time` as this left it. Any other is a seek. */
  time: number;
  isMuffled: boolean;
}

interface Audible {
  readonly entity: Entity;
  readonly gain: number;
  readonly position: Vec3 | undefined;
  /** Where it was at the start of the frame. */
  readonly offset: number;
}

export interface Stage {
  readonly listener: Listener;
  readonly volumes: Readonly<Record<string, number>>;
  readonly dt: number;
  readonly frame: number;
}

export class Sources {
  readonly #world: World;
  readonly #library: SoundLibrary;
  readonly #heard = new Map<Entity, Heard>();

  constructor(world: World, library: SoundLibrary) {
    this.#world = world;
    this.#library = library;
  }

  get voices(): number {
    return this.#heard.size;
  }

  /** Moves each source on, and returns those that are loud enough to hear. */
  advance({ listener, volumes, dt }: Stage): Audible[] {
    const world = this.#world;
    const { sound, playing, loop, volume, pitch, bus, distance, range, time } = world.store(AudioSource);
    const audible: Audible[] = [];
    for (const entity of world.query(AudioSource)) {
      const given = sound[entity];
      const seconds = given && playing[entity] ? this.#library.secondsOf(given) : undefined;
      if (seconds === undefined) continue;
      if (bus[entity] === 'master' || !Object.hasOwn(volumes, bus[entity])) {
        playing[entity] = 0;
        const names = Object.keys(volumes).filter((name) => name !== 'master');
        throw new ScarpError(
          'bad-usage',
          `An AudioSource is on the bus "${bus[entity]}". Choose ${names.join(', ')}, or add it to Sounds.volumes.`,
        );
      }
      if (!loop[entity] && time[entity] >= seconds) {
        this.#end(entity);
        continue;
      }
      const heard = this.#heard.get(entity);
      if (heard && heard.time !== time[entity]) this.#silence(entity);
      const offset = time[entity] % seconds || 0;
      time[entity] = offset + dt * pitch[entity];
      if (heard) heard.time = time[entity];
      const position = world.has(entity, Transform) ? positionOf(world, entity) : undefined;
      const metres = position ? Math.hypot(...position.map((at, axis) => at - listener.position[axis])) : 0;
      const gain = volume[entity] * gainAt(metres, distance[entity], range[entity]);
      if (seconds > 0 && gain * volumes[bus[entity]] > 0) audible.push({ entity, gain, position, offset });
    }
    return audible;
  }

  voice(audible: Audible[], mixer: Mixer, stage: Stage, maxVoices: number, panning: PanningModelType): void {
    const { sound, bus, priority, pitch, loop, time } = this.#world.columns(AudioSource);
    const loudness = ({ entity, gain }: Audible): number =>
      gain * stage.volumes[bus[entity]] * (this.#heard.has(entity) ? HOLDING_RATIO : 1);
    const ranked = audible.sort((a, b) => priority[b.entity] - priority[a.entity] || loudness(b) - loudness(a));
    const chosen = new Map(ranked.slice(0, maxVoices).map((one) => [one.entity, one]));
    for (const [entity, heard] of this.#heard) {
      const isSame = heard.handle.alive && heard.sound === sound[entity] && heard.bus === bus[entity];
      if (!(isSame && chosen.has(entity) && heard.isPlaced === (chosen.get(entity)?.position !== undefined)))
        this.#silence(entity);
    }
    for (const { entity, gain, position, offset } of chosen.values()) {
      let heard = this.#heard.get(entity);
      const isDue = !heard || (stage.frame + entity) % FRAMES_BETWEEN_RAYS === 0;
      if (!heard) {
        const [given, isPlaced] = [sound[entity] as Sound, position !== undefined];
        const voice = new Voice(
          mixer.inputOf(bus[entity], isPlaced),
          this.#library.bufferOf(given),
          offset,
          position && panning,
        );
        const handle = this.#world.handle(entity);
        heard = { handle, voice, sound: given, bus: bus[entity], isPlaced, time: time[entity], isMuffled: false };
        this.#heard.set(entity, heard);
      }
      if (position && isDue) heard.isMuffled = stage.listener.isHiddenFrom(position);
      const direction = position ? stage.listener.directionOf(position) : AHEAD;
      heard.voice.set({ gain, direction, pitch: pitch[entity], loop: loop[entity] === 1, isMuffled: heard.isMuffled });
    }
  }

  #silence(entity: Entity): void {
    this.#heard.get(entity)?.voice.fadeOut();
    this.#heard.delete(entity);
  }

  /** Its voice is left to run out, since the speaker is a little behind the game. */
  #end(entity: Entity): void {
    const world = this.#world;
    const heard = this.#heard.get(entity);
    if (heard?.handle.alive && heard.time === world.columns(AudioSource).time[entity]) this.#heard.delete(entity);
    world.set(entity, AudioSource, { playing: false, time: 0 });
    world.emit(SoundEnded, { source: world.handle(entity) });
    const { despawns, playing } = world.columns(AudioSource);
    if (despawns[entity] && !playing[entity]) world.despawn(entity);
  }
}

function positionOf(world: World, entity: Entity): Vec3 {
  worldMatrixOf(world, entity, matrix);
  return [matrix[12], matrix[13], matrix[14]];
}
