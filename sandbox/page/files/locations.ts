// The engine reads files by their locations, so a dropped file is given one.

/** A blob's URL, with the file's name in its fragment, where readers find its extension and messages its name. */
export function locationOf(file: File): string {
  return `${URL.createObjectURL(file)}#/${encodeURIComponent(file.name)}`;
}

/** The last part of a location or of a relative path. */
export function nameOf(location: string): string {
  const name = location.slice(Math.max(location.lastIndexOf('/'), location.lastIndexOf('\\')) + 1);
  return name.replace(/(%[\da-f]{2})+/gi, (escaped) => new URLSearchParams(`name=${escaped}`).get('name') as string);
}

/** The text with each dropped file called by its name alone. */
export function withoutAddresses(text: string): string {
  return text.replace(/blob:\S*?#\/[\w%.!~*'()-]*/g, nameOf);
}
