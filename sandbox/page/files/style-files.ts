// The settings of a cliff style that name other files.

const FILE_SETTINGS = ['style', 'tile', 'map', 'rocks', 'mask', 'include', 'exclude'];

/** A copy of a style in which each file has a new location. Whatever is malformed is left for the engine to refuse. */
export async function relocate<Style extends object>(
  style: Style,
  move: (location: string, setting: string) => Promise<string>,
): Promise<Style> {
  const moved = async (value: unknown, setting: string): Promise<unknown> => {
    if (Array.isArray(value)) return Promise.all(value.map((part) => moved(part, setting)));
    const isFile = typeof value === 'string' && /[./]/.test(value);
    return isFile ? move(value, setting) : value;
  };
  const copy = { ...style } as Record<string, unknown>;
  for (const setting of FILE_SETTINGS) if (setting in copy) copy[setting] = await moved(copy[setting], setting);
  return copy as Style;
}
