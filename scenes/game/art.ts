import { cylinderMesh, type Material, meshFromArrays, sphereMesh, type Vec3, type Vec4 } from 'scarp';
import { createClip } from 'scarp/animation';
import { createModel, type NodeOptions } from 'scarp/models';
import { MANNEQUIN } from '../props/mannequin.js';

export const HOVER_METRES = 0.9;
export const BEACON_COLOR: Vec3 = [0.1, 0.75, 1];
export const MOOD_COLORS = {
  patrolling: [1, 0.55, 0.12],
  hunting: [1, 0.04, 0.02],
  stunned: [0.02, 0.03, 0.08],
} as const;

const STEEL: Material = { baseColor: [0.16, 0.17, 0.19], metallic: 0.6, roughness: 0.3 };
const BALL = sphereMesh({ segments: 20 });
const ROD = cylinderMesh({ segments: 20 });
const CRYSTAL = meshFromArrays(sphereMesh({ segments: 5 }), { flat: true });
const TURN: Vec4[] = [0, 1, 2, 3, 4].map((quarter) => [
  0,
  Math.sin((quarter * Math.PI) / 4),
  0,
  Math.cos((quarter * Math.PI) / 4),
]);

function glow([r, g, b]: Vec3, radiance: number): Material {
  return { baseColor: [0, 0, 0], roughness: 0.1, emissive: [r * radiance, g * radiance, b * radiance] };
}

const spin = (node: string, seconds: number) =>
  ({ node, property: 'rotation', times: TURN.map((_, quarter) => (seconds * quarter) / 4), values: TURN }) as const;

const bob = (node: string, y: number, seconds: number) =>
  ({
    node,
    property: 'position',
    times: [0, seconds / 2, seconds],
    values: [0, 0.15, 0].map((rise) => [0, y + rise, 0]),
  }) as const;

// biome-ignore format: one line for each part
const beacon = createModel([
  { name: 'plinth', position: [0, 0.1, 0], scale: [1.5, 0.7, 1.5], geometry: ROD, material: STEEL },
  { name: 'ring', position: [0, 0.33, 0], scale: [1.53, 0.06, 1.53], geometry: ROD, material: glow(BEACON_COLOR, 2) },
  { name: 'crystal', position: [0, 1.6, 0], scale: [0.8, 1.7, 0.8], geometry: CRYSTAL, material: { ...glow(BEACON_COLOR, 0.6), baseColor: [0.4, 0.9, 1], metallic: 1 } },
  { name: 'beam', position: [0, 73, 0], scale: [0.28, 140, 0.28], geometry: ROD, material: glow(BEACON_COLOR, 1.8) },
], [createClip('Spin', [spin('crystal', 4), bob('crystal', 1.6, 4)])]);

const ROTORS = [
  [-1, -1],
  [-1, 1],
  [1, -1],
  [1, 1],
];
// biome-ignore format: one line for each part
const drone = createModel([
  { name: 'frame', position: [0, HOVER_METRES, 0] },
  { name: 'hull', parent: 'frame', scale: [0.9, 0.45, 1.15], geometry: BALL, material: STEEL },
  ...ROTORS.flatMap(([x, z], at): NodeOptions[] => [
    { name: `pod ${at}`, parent: 'frame', position: [0.5 * x, 0.1, 0.45 * z], scale: [0.42, 0.14, 0.42], geometry: BALL, material: STEEL },
    { name: `rotor ${at}`, parent: 'frame', position: [0.55 * x, 0.2, 0.5 * z], scale: [0.8, 0.02, 0.09], geometry: BALL, material: STEEL },
  ]),
], [createClip('Hover', [bob('frame', HOVER_METRES, 0.8), ...ROTORS.map((_, at) => spin(`rotor ${at}`, 0.8))])]);

/** Saves name these, instead of holding them. */
export const ART = {
  runner: MANNEQUIN,
  beacon,
  drone,
  eye: BALL,
  lamps: Object.fromEntries(Object.entries(MOOD_COLORS).map(([mood, color]) => [mood, glow(color, 5)])),
};
