// glTF Transform chooses a lossy filter by what a channel moves. It keeps 12 bits of a position, which is metres on a long
// path, and takes the slopes of a cubic rotation for unit quaternions. It leaves alone a channel that has no path.
import type { AnimationChannel, Document, GLTF } from '@gltf-transform/core';

function isSpoiled(channel: AnimationChannel): boolean {
  const path = channel.getTargetPath();
  if (path === 'rotation') return channel.getSampler()?.getInterpolation() === 'CUBICSPLINE';
  return path === 'translation' || path === 'scale';
}

/** Takes the paths off such channels. Returns what puts them back in the written JSON. */
export function keepClipsExact(document: Document): (json: GLTF.IGLTF) => void {
  const paths = document
    .getRoot()
    .listAnimations()
    .map((animation) =>
      animation.listChannels().map((channel) => {
        const path = channel.getTargetPath();
        if (isSpoiled(channel)) channel.setTargetPath(null as never);
        return path;
      }),
    );
  return ({ animations = [] }) => {
    for (const [index, { channels }] of animations.entries()) {
      for (const [at, { target }] of channels.entries()) target.path ??= paths[index][at] as typeof target.path;
    }
  };
}
