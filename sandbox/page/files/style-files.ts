// The settings of a cliff style that name other files.

export const FILE_SETTINGS = ['style', 'tile', 'map', 'rocks', 'mask', 'include', 'exclude'];

/** Anything else is the name of something built in. */
export function isFile(value: unknown): value is string {
  return typeof value === 'string' && /[./]/.test(value);
}

export function filesIn(style: object): string[] {
  return FILE_SETTINGS.flatMap((setting) => Reflect.get(style, setting)).filter(isFile);
}

/** A copy of a style in which each file has a new location. Whatever is malformed is left for the engine to refuse. */
export async function relocate<Style extends object>(
  style: Style,
  move: (location: string, setting: string) => Promise<string>,
): Promise<Style> {
  const moved = async (value: unknown, setting: string): Promise<unknown> => {
    if (Array.isArray(value)) return Promise.all(value.map((part) => moved(part, setting)));
    return isFile(value) ? move(value, setting) : value;
  };
  const copy = { ...style } as Record<string, unknown>;
  for (const setting of FILE_SETTINGS) if (setting in copy) copy[setting] = await moved(copy[setting], setting);
  return copy as Style;
}

/** The style with absolute locations, which mean the same in a worker. */
export function absolute<Style extends object>(style: Style): Promise<Style> {
  return relocate(style, async (location) => new URL(location, document.baseURI).href);
}
