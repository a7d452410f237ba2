// Where the sun, the moon and the stars are at a time of day, and which of them lights the world.
import type { TimeOfDay } from '../../components/weather.js';
import type { Values } from '../../engine/ecs/component.js';
import { smoothstep } from '../../engine/math/scalar.js';
import { cosDegrees, sinDegrees } from '../../engine/math/trig.js';
import type { Vec3 } from '../../engine/math/types.js';

export type Time = Values<typeof TimeOfDay.schema>;

export interface Heavens {
  readonly toSun: Vec3;
  readonly toMoon: Vec3;
  /** The axes that the stars are fixed to. The last points at the pole. */
  readonly starAxes: readonly [Vec3, Vec3, Vec3];
  readonly light: { readonly direction: Vec3; readonly color: Vec3; readonly intensity: number };
}

const AXIAL_TILT_DEGREES = 23.44;
const SPRING_EQUINOX_DAY = 80;
const YEAR_DAYS = 365.25;
/** The eye sees dim light as blue. */
const NIGHT_COLOR: Vec3 = [0.56, 0.72, 1];
/** With no moon up, the stars shine from the pole's side of the zenith, with this share of a full moon's light. */
const STARLIGHT_SHARE = 0.22;
const STARLIGHT_DIRECTION: Vec3 = [0.28, 0.9, -0.334];
/** Sines of the sun's elevation: its light leaves the air over the first two, and the night's comes over the last two. */
const DUSK = [-0.03, -0.1, -0.16] as const;

/** `hourAngle` is degrees west of the meridian. */
function directionOf(latitude: number, declination: number, hourAngle: number): Vec3 {
  const [across, along] = [cosDegrees(declination) * cosDegrees(hourAngle), sinDegrees(declination)];
  return [
    -cosDegrees(declination) * sinDegrees(hourAngle),
    across * cosDegrees(latitude) + along * sinDegrees(latitude),
    across * sinDegrees(latitude) - along * cosDegrees(latitude),
  ];
}

/** Only one light casts shadows, so each fades to nothing before the next takes its place. */
function lightOf({ sunlight, moonlight, moonPhase }: Time, toSun: Vec3, toMoon: Vec3): Heavens['light'] {
  if (toSun[1] > DUSK[1]) {
    return { direction: toSun, color: [1, 1, 1], intensity: sunlight * smoothstep(DUSK[1], DUSK[0], toSun[1]) };
  }
  const night = moonlight * smoothstep(DUSK[1], DUSK[2], toSun[1]);
  const litShare = 0.5 - 0.5 * cosDegrees(360 * moonPhase);
  const moon = (0.4 + 0.6 * litShare) * smoothstep(0.02, 0.1, litShare) * smoothstep(0, 0.1, toMoon[1]);
  if (moon > STARLIGHT_SHARE) {
    const share = moon * smoothstep(STARLIGHT_SHARE, 1.5 * STARLIGHT_SHARE, moon);
    return { direction: toMoon, color: NIGHT_COLOR, intensity: night * share };
  }
  return { direction: STARLIGHT_DIRECTION, color: NIGHT_COLOR, intensity: night * (STARLIGHT_SHARE - moon) };
}

export function heavensOf(time: Time): Heavens {
  const { hour, latitude, day, moonPhase } = time;
  const hourAngle = 15 * (hour - 12);
  const longitude = (360 * (day - SPRING_EQUINOX_DAY)) / YEAR_DAYS;
  const toSun = directionOf(latitude, AXIAL_TILT_DEGREES * sinDegrees(longitude), hourAngle);
  const lag = 360 * moonPhase;
  const toMoon = directionOf(latitude, AXIAL_TILT_DEGREES * sinDegrees(longitude + lag), hourAngle - lag);
  const turn = hourAngle + longitude;
  const starAxes = [
    directionOf(latitude, 0, turn),
    directionOf(latitude, 0, turn - 90),
    directionOf(latitude, 90, 0),
  ] as const;
  return { toSun, toMoon, starAxes, light: lightOf(time, toSun, toMoon) };
}
