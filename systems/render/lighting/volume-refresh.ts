import type { CameraFrame } from '../camera-frame.js';
import { type RenderScene, SceneAccess } from '../scene-access/render-scene.js';
import type { Volume } from './volumes.js';

/** With no bounced light, a volume is lit by its own last capture, so old light takes this many to die away. */
const SELF_LIT_CAPTURES = 8;
/** While the bounced light goes on changing, a volume is captured once in this many frames. */
const FRAMES_PER_CAPTURE = 24;
/** Bounced light is coarser far off, so a volume is captured again from half as far, down to this many metres. */
const NEAR_METRES = 4;

/** What a volume's latest capture is known to show. */
interface Shown {
  distance: number;
  /** Whether its light has changed since. */
  isStale: boolean;
  capturedAt: number;
}

/** Has placed probes captured again when the light changes, or something comes to rest in them or leaves. */
class VolumeRefresh {
  readonly #shown = new WeakMap<Volume, Shown>();
  #resident: readonly Volume[] = [];
  #lightChanges = -1;
  #wasSettling = false;

  constructor(scene: RenderScene) {
    scene.watch((boxes, entity) => {
      const [x, , z, halfX, , halfZ] = this.#resident.length > 0 ? boxes.subarray(6 * entity, 6 * entity + 6) : [];
      for (const volume of this.#resident) {
        const shown = this.#shown.get(volume) as Shown;
        shown.isStale ||= volume.overlaps({ minX: x - halfX, maxX: x + halfX, minZ: z - halfZ, maxZ: z + halfZ });
      }
    });
  }

  update(
    { lighting, settings, isSettling }: CameraFrame,
    { lightChanges, updates: update, heldAt }: SceneAccess,
  ): void {
    const bounced = settings.bouncedLight;
    this.#resident = lighting.volumes.resident.filter(({ values }) => values.capture === 'once');
    const isFinal = isSettling || heldAt !== update;
    for (const volume of this.#resident) {
      const shown = this.#shown.get(volume) ?? { distance: 0, isStale: false, capturedAt: update };
      this.#shown.set(volume, shown);
      if (!volume.capturedFrom) {
        Object.assign(shown, { distance: volume.distance, isStale: !isFinal, capturedAt: update });
        // It takes as many as after a change, or the first change, however small, would brighten all that it lights.
        if (!bounced) volume.refreshes = SELF_LIT_CAPTURES;
        if (isSettling) volume.capturesOwed = Math.max(volume.capturesOwed, volume.refreshes);
        continue;
      }
      const isNearer = bounced && shown.distance > NEAR_METRES && volume.distance < shown.distance / 2;
      if (isNearer || lightChanges !== this.#lightChanges) shown.isStale = true;
      if (shown.isStale && (isFinal || update - shown.capturedAt >= FRAMES_PER_CAPTURE)) {
        volume.refreshes = bounced ? 1 : SELF_LIT_CAPTURES;
        Object.assign(shown, { distance: volume.distance, isStale: !isFinal, capturedAt: update });
      }
      // Only what was due when settling began is waited for, since a lamp may flicker though no time passes.
      if (isSettling && !this.#wasSettling) volume.capturesOwed = Math.max(volume.capturesOwed, volume.refreshes);
    }
    this.#lightChanges = lightChanges;
    this.#wasSettling = isSettling;
  }
}

export function refreshVolumes(frame: CameraFrame): void {
  const scene = SceneAccess.of(frame);
  frame.gpu.cached(VolumeRefresh, () => new VolumeRefresh(scene)).update(frame, scene);
}
