// A message may be shown in a terminal, in a page or to a programmer, so it names a setting in plain words.
// Whatever shows the message can find that advice again, to offer a flag or a form in its place.

const SETTINGS = {
  cellSize: 'cell size',
  heightRange: 'height range',
  heightUnit: 'height unit',
  encoding: 'encoding',
  rawSize: 'RAW size',
  rawType: 'RAW type',
  byteOrder: 'byte order',
  fillVoids: 'filling of voids',
  reproject: 'reprojection',
} as const;

/** A part of a message that says which of the `HeightmapOptions` would help. */
export interface HeightmapAdvice {
  /** The words in the message, such as "set the encoding to terrarium". */
  readonly text: string;
  readonly option:
    | 'cellSize'
    | 'heightRange'
    | 'heightUnit'
    | 'encoding'
    | 'rawSize'
    | 'rawType'
    | 'byteOrder'
    | 'fillVoids'
    | 'reproject';
  /** The value that is advised, if one is. */
  readonly value?: string;
  /** Whether the advice is to leave the option out. */
  readonly omit: boolean;
}

type Setting = HeightmapAdvice['option'];

export function setThe(option: Setting, value?: string | number): string {
  return `set the ${SETTINGS[option]}${value === undefined ? '' : ` to ${value}`}`;
}

export function leaveOutThe(option: Setting): string {
  return `leave out the ${SETTINGS[option]}`;
}

/** The advice in a heightmap's error or warning, for a tool that words it as a flag or offers a form. */
export function heightmapAdviceIn(message: string): HeightmapAdvice[] {
  const options = Object.keys(SETTINGS) as Setting[];
  const pattern = new RegExp(`(set|leave out) the (${Object.values(SETTINGS).join('|')})(?: to (\\S*\\w))?`, 'g');
  return [...message.matchAll(pattern)].map(([text, verb, setting, value]) => ({
    text,
    option: options.find((option) => SETTINGS[option] === setting) as Setting,
    value,
    omit: verb !== 'set',
  }));
}
