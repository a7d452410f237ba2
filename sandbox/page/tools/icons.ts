/** Outlines, in a square of 20. */
const PATHS = {
  Send: 'M5 18V3h10l-2.5 3.5L15 10H5',
  Select: 'M5 3l11 7-5 1.5L8.5 17z',
  Raise: 'M2 17c4 0 4-6 8-6s4 6 8 6M10 8V2M7.5 4.5L10 2l2.5 2.5',
  Lower: 'M2 11c4 0 4 6 8 6s4-6 8-6M10 3v7M7.5 7.5L10 10l2.5-2.5',
  Smooth: 'M2 7l3-3 3 4 4-4 3 4 3-2M2 15c5-4 10 3 16-1',
  Flatten: 'M2 17l4-7h8l4 7M3 6h14',
  Include: 'M2 17h5l1-5h3l1-6h6M5 2v6M2 5h6',
  Exclude: 'M2 17h5l1-5h3l1-6h6M2 5h6',
  Erase: 'M8 16l-5-5 8-8 6 6-7 7zM7 7l6 6M8 16h10',
  Plant: 'M10 2l4 6h-2l4 6H4l4-6H6zM10 14v4',
  Clear: 'M7 10v5l-3 2h12l-3-2v-5M7 10c0-2 6-2 6 0s-6 2-6 0M6 3h8',
  Layer: 'M10 3l8 4-8 4-8-4zM2 11l8 4 8-4M2 14.5l8 4 8-4',
  Spline: 'M3 17c0-9 14-5 14-14M1.5 15.5h3v3h-3zM15.5 1.5h3v3h-3z',
  Undo: 'M7 4L3 8l4 4M3 8h9a4.5 4.5 0 010 9H9',
  Redo: 'M13 4l4 4-4 4M17 8H8a4.5 4.5 0 000 9h3',
};

export type IconName = keyof typeof PATHS;

export function icon(name: IconName): SVGElement {
  const [svg, path] = ['svg', 'path'].map((tag) => document.createElementNS('http://www.w3.org/2000/svg', tag));
  svg.setAttribute('viewBox', '0 0 20 20');
  path.setAttribute('d', PATHS[name]);
  svg.append(path);
  return svg;
}
