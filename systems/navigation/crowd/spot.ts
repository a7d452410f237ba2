/** A point in world space that the steps of a steering hand each other. As arguments, its numbers would be boxed. */
export class Spot {
  x = Number.NaN;
  y = Number.NaN;
  z = Number.NaN;
}
