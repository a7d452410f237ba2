import type { EntityHandle } from 'scarp';

export interface FieldEditor {
  readonly controls: readonly HTMLElement[];
  show(value: unknown): void;
}

export interface FieldActions {
  /** Writes what `make` returns, given the value held now. Either may throw. */
  write(make: (held: unknown) => unknown): void;
  follow(entity: EntityHandle): void;
}

/** What is being typed is not overwritten. */
export function display(control: HTMLInputElement | HTMLSelectElement, text: string): void {
  if (control !== document.activeElement && control.value !== text) control.value = text;
}
