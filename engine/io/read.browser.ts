export { fetchBytes as readBytes } from './fetch-bytes.js';

/** A location as an absolute URL, which means the same in a worker, and which relative references resolve against. */
export function toUrl(location: string | URL): URL {
  return new URL(location, globalThis.document?.baseURI ?? globalThis.location.href);
}
