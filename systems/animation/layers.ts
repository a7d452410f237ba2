// Clips that play over the main one, on all of a model or on a part of it.
import { quat } from 'gl-matrix';
import type { AnimationLayer } from '../../components/animation.js';
import { clamp } from '../../engine/math/scalar.js';
import { isBelow, nodeNamed } from './model-space.js';
import type { Player } from './player.js';
import type { Channel } from './rig.js';
import { mixPoses, samplePose } from './sample.js';

const START = { clip: null, time: 0, speed: 0, loop: false, share: 1 };
const UNTURNED = quat.create();
const turn = new Float64Array(4);
/** A layer is replaced whenever its clip or its mask is. */
const masks = new WeakMap<AnimationLayer, readonly Channel[]>();
let [sampled, reference] = [new Float64Array(0), new Float64Array(0)];

/** What the layer's clip moves, within its mask. */
export function channelsOf({ model, rig }: Pick<Player, 'model' | 'rig'>, layer: AnimationLayer): readonly Channel[] {
  let channels = masks.get(layer);
  if (!channels) {
    const tops = layer.mask.map((name) => nodeNamed(model, name));
    const { tracks } = rig.clip(layer.clip);
    channels = rig.channels.filter(
      ({ node, start }) =>
        tracks.some((track) => track.start === start) && (tops.length === 0 || isBelow(model, node, tops)),
    );
    masks.set(layer, channels);
  }
  return channels;
}

function add(channels: readonly Channel[], pose: Float64Array, share: number): void {
  for (const { property, start, width } of channels) {
    const [own, now, first] = [pose, sampled, reference].map((numbers) => numbers.subarray(start, start + width));
    if (property !== 'rotation') {
      for (let part = 0; part < width; part++) own[part] += share * (now[part] - first[part]);
      continue;
    }
    quat.multiply(turn, quat.invert(turn, first), now);
    quat.multiply(own, own, quat.slerp(turn, UNTURNED, turn, share));
  }
}

export function applyLayers(player: Player): void {
  const { rig, pose } = player;
  if (sampled.length < pose.length)
    [sampled, reference] = [new Float64Array(pose.length), new Float64Array(pose.length)];
  for (const layer of player.layers) {
    const [clip, channels] = [rig.clip(layer.clip), channelsOf(player, layer)];
    samplePose(rig, clip, layer, sampled);
    if (layer.additive) {
      samplePose(rig, clip, START, reference);
      add(channels, pose, layer.share);
    } else mixPoses({ channels, settings: [] }, pose, sampled, layer);
  }
}

/** Moves a layer's share towards its weight. One that does not loop fades out as it ends. Returns whether it still counts. */
export function fadeLayer(layer: AnimationLayer, duration: number, seconds: number): boolean {
  const left = (layer.speed < 0 ? layer.time : duration - layer.time) / Math.abs(layer.speed);
  if (!layer.loop && left <= Math.min(layer.fade, duration / 2)) layer.weight = 0;
  const step = layer.fade > 0 ? seconds / layer.fade : 1;
  layer.share += clamp(layer.weight - layer.share, -step, step);
  return layer.share > 0 || layer.weight > 0;
}
