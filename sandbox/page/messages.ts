// What the page tells and asks a person.
import { button, element, make } from './elements.js';
import { withoutAddresses } from './files/locations.js';

const NOTICE_MS = 10_000;

/** Buttons for a message, by their labels. */
export type Offers = Readonly<Record<string, () => void>>;

/** Takes a message off the page. */
export type Dismiss = () => void;

export function clearMessages(): void {
  element('message').replaceChildren();
  element('message').hidden = true;
}

function listOfMessages(): Element {
  const card = element('message');
  const close = Object.assign(button('×', clearMessages), { className: 'close', ariaLabel: 'Close' });
  if (card.hidden) card.replaceChildren(make('ul'), close);
  card.hidden = false;
  return card.firstElementChild as Element;
}

/** A message that stays, below those before it, until it is closed or one of its offers is taken. */
export function showMessage(what: unknown, offers: Offers = {}): Dismiss {
  const text = withoutAddresses(what instanceof Error ? what.message : String(what));
  const list = listOfMessages();
  const item = make('li', {}, make('p', {}, text));
  const dismiss = (): void => {
    item.remove();
    if (list.isConnected && list.childElementCount === 0) clearMessages();
  };
  for (const [label, take] of Object.entries(offers)) {
    const accept = (): void => {
      dismiss();
      take();
    };
    item.append(button(label, accept));
  }
  for (const other of [...list.children]) if (other.textContent === item.textContent) other.remove();
  list.append(item);
  list.scrollTop = list.scrollHeight;
  return dismiss;
}

/** A message that goes away by itself. */
export function showNotice(text: string): void {
  setTimeout(showMessage(text), NOTICE_MS);
}

/** Shows an error, unless it only says that the work was cancelled. */
export function showError(error: unknown, offers?: Offers): void {
  if ((error as Error | undefined)?.name !== 'AbortError') showMessage(error, offers);
}

/** Resolves to the answer that was chosen, or to undefined. */
export function ask<Answer extends string>(
  question: string,
  answers: readonly Answer[],
  ...details: HTMLElement[]
): Promise<Answer | undefined> {
  const dialog = make('dialog');
  const buttons = answers.map((value) => make('button', { value, className: 'primary' }, value));
  const footer = make(
    'footer',
    {},
    ...buttons,
    button('Cancel', () => dialog.close()),
  );
  dialog.append(make('form', { method: 'dialog' }, make('h2', {}, question), ...details, footer));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(answers.find((answer) => answer === dialog.returnValue));
    };
  });
}
