// How the renderer draws debug lines without holding their code: a program that imports `DebugLines` brings it.
import { defineResource } from '../../../engine/ecs/keys.js';
import type { CameraFrame } from '../camera-frame.js';

export interface Overlay {
  /** A renderer sets it. With none, nothing would ever empty the list of lines, so nothing is kept. */
  recording: boolean;
  lines?: { count: number; draw(frame: CameraFrame): void };
}

export const LineOverlay = defineResource<Overlay>('line overlay', { create: () => ({ recording: false }) });
