import type { ParticleEffect, ParticlePresetName } from './effect.js';

const flames: ParticleEffect = {
  rate: 46,
  life: [0.55, 1],
  shape: 'disc',
  extent: [0.5, 0, 0.5],
  speed: [0.3, 0.7],
  spread: 12,
  gravity: -3.2,
  drag: 1.6,
  wind: 0.12,
  turbulence: 0.35,
  size: [0.4, 0.62, 0.55, 0.3],
  color: [
    [2, 1, 0.25, 0],
    [2, 0.8, 0.12, 0.36],
    [1.9, 0.55, 0.06, 0.36],
    [1.4, 0.26, 0.02, 0.24],
    [0.4, 0.03, 0, 0],
  ],
  look: 'flame',
  stretch: 0.12,
};

const embers: ParticleEffect = {
  rate: 9,
  life: [1, 2.4],
  shape: 'disc',
  extent: [0.4, 0, 0.4],
  speed: [0.8, 2],
  spread: 22,
  gravity: -1.8,
  drag: 1.6,
  wind: 0.2,
  turbulence: 1.1,
  size: [0.02, 0.012],
  color: [
    [22, 8, 1.2, 1],
    [12, 2.6, 0.2, 1],
    [3, 0.3, 0, 0],
  ],
  stretch: 0.025,
};

const smoke: ParticleEffect = {
  rate: 8,
  life: [4.5, 7],
  extent: [0.35, 0.2, 0.35],
  speed: [0.9, 1.4],
  spread: 10,
  gravity: -1.1,
  drag: 0.9,
  wind: 0.22,
  turbulence: 0.7,
  size: [0.5, 1.5, 2.3, 3, 3.6],
  color: [
    [0.14, 0.135, 0.13, 0],
    [0.16, 0.155, 0.15, 0.85],
    [0.2, 0.2, 0.2, 0.68],
    [0.25, 0.25, 0.25, 0.48],
    [0.28, 0.28, 0.29, 0.32],
    [0.3, 0.3, 0.31, 0.13],
    [0.32, 0.32, 0.33, 0.06],
    [0.32, 0.32, 0.33, 0],
  ],
  blend: 'lit',
  look: 'puff',
  spin: 22,
};

const wisps: ParticleEffect = {
  ...smoke,
  rate: 7,
  life: [2.5, 4],
  size: [0.3, 0.9, 1.4, 1.9],
  color: [
    [0.2, 0.2, 0.2, 0],
    [0.2, 0.2, 0.2, 0.05],
    [0.25, 0.25, 0.26, 0.16],
    [0.3, 0.3, 0.31, 0.08],
    [0.3, 0.3, 0.31, 0],
  ],
};

const sparks: ParticleEffect = {
  rate: 160,
  life: [0.6, 1.6],
  speed: [2.5, 6.5],
  spread: 38,
  gravity: 9.8,
  drag: 0.6,
  wind: 0.1,
  collision: 'bounce',
  size: [0.018, 0.01],
  color: [
    [30, 20, 9, 1],
    [20, 7.5, 1.2, 1],
    [9, 1.8, 0.15, 1],
    [2, 0.2, 0, 0],
  ],
  stretch: 0.03,
};

const dust: ParticleEffect = {
  rate: 16,
  life: [1.4, 2.6],
  shape: 'disc',
  extent: [0.7, 0, 0.7],
  speed: [0.8, 2],
  spread: 78,
  gravity: -0.15,
  drag: 1.8,
  wind: 0.15,
  turbulence: 0.25,
  size: [0.35, 1.1, 1.5, 1.8],
  color: [
    [0.42, 0.33, 0.23, 0],
    [0.42, 0.33, 0.23, 0.42],
    [0.44, 0.36, 0.26, 0.26],
    [0.44, 0.36, 0.26, 0.12],
    [0.44, 0.36, 0.26, 0],
  ],
  blend: 'lit',
  look: 'puff',
  spin: 30,
};

const rain: ParticleEffect = {
  rate: 9000,
  life: [1.1, 1.1],
  shape: 'box',
  extent: [26, 16, 26],
  wraps: true,
  speed: [-9, -7],
  spread: 1,
  gravity: 9.8,
  drag: 1.2,
  wind: 0.6,
  collision: 'die',
  size: [0.006],
  color: [
    [0.75, 0.8, 0.88, 0],
    [0.75, 0.8, 0.88, 0.6],
    [0.75, 0.8, 0.88, 0.6],
    [0.75, 0.8, 0.88, 0.6],
    [0.75, 0.8, 0.88, 0],
  ],
  blend: 'lit',
  stretch: 0.04,
};

const snow: ParticleEffect = {
  rate: 3000,
  life: [5, 7],
  shape: 'box',
  extent: [26, 14, 26],
  wraps: true,
  speed: [-1.2, -0.7],
  gravity: 2,
  drag: 2,
  wind: 0.3,
  turbulence: 0.6,
  collision: 'die',
  size: [0.035],
  sizeVariation: 0.6,
  color: [0, 1, 1, 1, 1, 1, 1, 0].map((opacity) => [0.95, 0.95, 0.95, opacity]),
  blend: 'lit',
};

const drops: ParticleEffect = {
  rate: 1100,
  life: [0.8, 1.25],
  extent: [0.12, 0, 0.12],
  speed: [3.6, 6],
  spread: 13,
  gravity: 9.8,
  drag: 0.35,
  wind: 0.3,
  collision: 'die',
  size: [0.035, 0.02],
  sizeVariation: 0.7,
  color: [
    [0.9, 0.95, 1, 0.8],
    [0.9, 0.95, 1, 0.7],
    [0.9, 0.95, 1, 0.3],
  ],
  blend: 'lit',
  stretch: 0.015,
};

const mist: ParticleEffect = {
  rate: 36,
  life: [0.9, 1.7],
  speed: [2.5, 5],
  spread: 16,
  gravity: 3.2,
  drag: 2,
  wind: 0.15,
  size: [0.15, 0.8, 1.3],
  color: [
    [0.9, 0.94, 1, 0.3],
    [0.9, 0.94, 1, 0.13],
    [0.9, 0.94, 1, 0],
  ],
  blend: 'lit',
  look: 'puff',
  spin: 40,
};

/** The parts of each built-in effect, with the chief one first. Spread one to change it. */
export const PARTICLE_PRESETS: Readonly<Record<ParticlePresetName, readonly ParticleEffect[]>> = {
  fire: [flames, embers, wisps],
  smoke: [smoke],
  sparks: [sparks],
  dust: [dust],
  rain: [rain],
  snow: [snow],
  spray: [drops, mist],
};
