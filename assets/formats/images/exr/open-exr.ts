import { badFile, damaged, quoted } from '../../refusals.js';
import { type Channel, type ExrHeader, readHeader } from './header.js';

/** An OpenEXR image's header, and the channels that hold its picture. */
export interface Exr extends ExrHeader {
  /** Red, green and blue, or the only grey channel. */
  readonly colours: readonly Channel[];
  readonly alpha?: Channel;
}

export function openExr(bytes: Uint8Array, name: string): Exr {
  try {
    const header = readHeader(bytes, name);
    return { ...header, ...pictureIn(header.channels, name) };
  } catch (cause) {
    throw damaged(name, 'EXR', cause);
  }
}

/** Channels outside any layer come first. Blender names a render's `ViewLayer.Combined.R`, and so on. */
function pictureIn(channels: readonly Channel[], file: string): Pick<Exr, 'colours' | 'alpha'> {
  const named = (name: string): Channel | undefined => channels.find((one) => one.name.toUpperCase() === name);
  const layers = channels.map(({ name }) => name.slice(0, name.lastIndexOf('.') + 1).toUpperCase());
  for (const layer of ['', ...layers.filter((name) => name.includes('COMBINED')), ...layers]) {
    const colours = [...'RGB'].flatMap((suffix) => named(layer + suffix) ?? []);
    const grey = named(`${layer}Y`);
    const alpha = named(`${layer}A`);
    if (colours.length === 3) return { colours, alpha };
    if (grey && !layer) return { colours: [grey], alpha };
  }
  const others = channels.length > 1 ? channels.filter((channel) => channel !== named('A')) : channels;
  if (others.length === 1) return { colours: others, alpha: channels.length > 1 ? named('A') : undefined };
  const names = quoted(channels.map(({ name }) => name).join(', '));
  throw badFile(file, `its channels are ${names}, so which to read is ambiguous. Save it as RGB or as one channel.`);
}
