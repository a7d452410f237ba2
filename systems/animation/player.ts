import type { Clip } from '../../assets/formats/models/clip.js';
import type { Model } from '../../assets/formats/models/model.js';
import type { AnimationLayer, BlendSpace, Playback } from '../../components/animation.js';
import type { Entity, EntityHandle } from '../../engine/ecs/handle.js';
import { BoundBlend, type Motion } from './blend-space.js';
import { type Rig, rigOf } from './rig.js';
import type { RootMotion } from './root-motion.js';
import type { Sighting } from './viewers.js';

/** What is kept beside an `Animator`, so that its pose can be worked out later than its time is, or never. */
export class Player {
  readonly root: Entity;
  readonly model: Model;
  /** A save holds null for a node that was despawned. */
  readonly nodes: readonly (EntityHandle | null)[];
  readonly clips: readonly Clip[];
  readonly rig: Rig;
  /** What was last written to the nodes. */
  readonly pose: Float64Array;
  /** The pose whose settings were last written. Before the first, none is known. */
  readonly written: Float64Array;

  /** What the nodes should show: the `Animator` as it was last moved on. `share` is the clip's weight. */
  readonly playing: Playback = { clip: null, time: 0, speed: 1, loop: true, share: 1 };
  clip: Motion;
  fadingOut: readonly Playback[] = [];
  layers: readonly AnimationLayer[] = [];
  rootMotion: RootMotion | undefined;
  /** What `blends` was made from. */
  blendSpaces: Readonly<Record<string, BlendSpace>> | undefined;
  blends = new Map<string | null, BoundBlend>();

  /** The seconds of play by which the nodes are behind that. After a jump, it is infinite. */
  lag = Infinity;
  /** How far behind they may be. It is infinite for a model that nothing shows. */
  allowedLag = 0;
  /** Whether the nodes have been written since the last review of what is seen. */
  wasPosed = false;
  /** Whether its nodes are known not to be `Still`. */
  isMovable = false;

  /** The entities that the model was found to consist of, while nothing else depends on them. */
  members: Entity[] | undefined;
  /** The metres by which vertex functions may move them. */
  padding = 0;
  /** Holds every pose. It is out of date unless `isPlaced`. */
  readonly sphere: Sighting = { x: 0, y: 0, z: 0, radius: 0, pixels: 0 };
  isPlaced = false;
  /** The review before which it is not searched again for what depends on it. */
  nextSearch = 0;

  constructor(root: Entity, model: Model | null, nodes: readonly EntityHandle[], clips: readonly Clip[]) {
    this.root = root;
    this.rig = rigOf(model, clips);
    this.model = model as Model;
    this.nodes = nodes;
    this.clips = clips;
    this.clip = this.rig.clip(null);
    this.pose = this.rig.restPose.slice();
    this.written = new Float64Array(this.rig.settings.length > 0 ? this.pose.length : 0).fill(Number.NaN);
  }

  motionOf(name: string | null): Motion {
    return this.blends.get(name) ?? this.rig.clip(name);
  }

  setBlendSpaces(spaces: Readonly<Record<string, BlendSpace>>): void {
    this.blends = new Map(Object.entries(spaces).map(([name, space]) => [name, new BoundBlend(this.rig, space)]));
    this.blendSpaces = spaces;
  }
}
