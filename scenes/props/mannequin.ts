import { boxMesh, capsuleMesh, type Material, sphereMesh, type Vec4 } from 'scarp';
import { type Clip, createClip } from 'scarp/animation';
import { createModel, type Model, type NodeOptions } from 'scarp/models';

const COAT: Material = { baseColor: [0.85, 0.42, 0.03], roughness: 0.32 };
const CLOTH: Material = { baseColor: [0.035, 0.045, 0.06], roughness: 0.6 };
const GLOW: Material = { baseColor: [0, 0, 0], emissive: [0.3, 2.4, 3] };
const BALL = sphereMesh({ segments: 20 });
const HIP_HEIGHT = 0.94;
const KEYS = 16;

/** A joint, and the flesh that hangs from it. */
function limb(
  name: string,
  parent: string,
  x: number,
  y: number,
  length: number,
  radius: number,
  material: Material,
): NodeOptions[] {
  const geometry = capsuleMesh({ radius, height: length + 2 * radius, segments: 12 });
  return [
    { name, parent, position: [x, y, 0] },
    { name: `${name} shape`, parent: name, position: [0, -length / 2, 0], geometry, material },
  ];
}

function limbsOf(side: string, x: number): NodeOptions[] {
  return [
    ...limb(`${side} thigh`, 'hips', 0.1 * x, 0, 0.44, 0.085, CLOTH),
    ...limb(`${side} shin`, `${side} thigh`, 0, -0.44, 0.41, 0.062, CLOTH),
    {
      name: `${side} boot`,
      parent: `${side} shin`,
      position: [0, -0.44, -0.05],
      scale: [0.13, 0.13, 0.29],
      geometry: BALL,
      material: COAT,
    },
    ...limb(`${side} arm`, 'chest', 0.235 * x, 0.47, 0.28, 0.062, COAT),
    ...limb(`${side} forearm`, `${side} arm`, 0, -0.28, 0.21, 0.052, COAT),
    {
      name: `${side} hand`,
      parent: `${side} forearm`,
      position: [0, -0.29, 0],
      scale: [0.08, 0.12, 0.1],
      geometry: BALL,
      material: CLOTH,
    },
  ];
}

// biome-ignore format: one line for each part
const BODY: NodeOptions[] = [
  { name: 'hips', position: [0, HIP_HEIGHT, 0] },
  { name: 'chest', parent: 'hips' },
  { name: 'coat', parent: 'chest', position: [0, 0.25, 0], scale: [1, 1, 0.7], geometry: capsuleMesh({ radius: 0.195, height: 0.72 }), material: COAT },
  { name: 'hood', parent: 'chest', position: [0, 0.72, -0.01], scale: [0.25, 0.28, 0.28], geometry: BALL, material: COAT },
  { name: 'visor', parent: 'chest', position: [0, 0.72, -0.08], scale: [0.19, 0.17, 0.18], geometry: BALL, material: CLOTH },
  { name: 'pack', parent: 'chest', position: [0, 0.33, 0.16], scale: [1, 1, 0.65], geometry: capsuleMesh({ radius: 0.145, height: 0.46 }), material: CLOTH },
  { name: 'lamp', parent: 'chest', position: [0, 0.33, 0.25], geometry: boxMesh({ size: [0.035, 0.2, 0.02] }), material: GLOW },
];

/** In radians, of which more than 0 swings a limb forward. `side` gives the thigh, shin, arm and forearm. */
interface Stance {
  readonly rise: number;
  readonly lean: number;
  side(sign: number): readonly number[];
}

function swing(radians: number): Vec4 {
  return [Math.sin(radians / 2), 0, 0, Math.cos(radians / 2)];
}

/** Samples one cycle, in which `stanceAt` is given an angle from 0 to 2π. */
function cycle(name: string, seconds: number, stanceAt: (phase: number) => Stance): Clip {
  const times = Array.from({ length: KEYS + 1 }, (_, key) => (seconds * key) / KEYS);
  const stances = times.map((time) => stanceAt((2 * Math.PI * time) / seconds));
  const turn = (node: string, angleOf: (stance: Stance) => number) =>
    ({ node, property: 'rotation', times, values: stances.map((stance) => swing(angleOf(stance))) }) as const;
  return createClip(name, [
    { node: 'hips', property: 'position', times, values: stances.map(({ rise }) => [0, HIP_HEIGHT + rise, 0]) },
    turn('chest', ({ lean }) => -lean),
    ...['thigh', 'shin', 'arm', 'forearm'].flatMap((joint, at) => [
      turn(`left ${joint}`, ({ side }) => side(-1)[at]),
      turn(`right ${joint}`, ({ side }) => side(1)[at]),
    ]),
  ]);
}

/** A stand-in for a game's own character: a jointed figure, 1.8 m tall, that faces -Z and has the clips Idle, Run and Jump. */
export const MANNEQUIN: Model = createModel(
  [...BODY, ...limbsOf('left', -1), ...limbsOf('right', 1)],
  [
    cycle('Idle', 3, (phase) => ({
      rise: -0.01,
      lean: 0.04 + 0.02 * Math.sin(phase),
      side: (sign) => [0.08 + 0.12 * sign, -0.14, -0.1 * sign, 0.3 + 0.05 * Math.sin(phase)],
    })),
    cycle('Run', 0.62, (phase) => ({
      rise: -0.03 - 0.045 * Math.cos(2 * phase),
      lean: 0.24,
      side: (sign) => {
        const [stride, lift] = [sign * Math.sin(phase), sign * Math.cos(phase + 0.5)];
        return [0.2 + 0.8 * stride, -1 - 0.8 * lift, -0.9 * stride, 1.45 - 0.25 * stride];
      },
    })),
    cycle('Jump', 1, () => ({ rise: 0, lean: 0.15, side: (sign) => [0.4 + 0.8 * sign, -1.2, -sign, 1.1] })),
  ],
);
