/** The page's elements. Invariant: text is only ever set as text, never as markup. */

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  const element = document.getElementById(id);
  if (element === null) throw new Error(`the page has no element ${id}`);
  return element as T;
}

/** Changes an element only if its text differs, so that a screen reader does not repeat it. */
export function say(id: string, text: string): void {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

export function show(id: string, isShown: boolean): void {
  byId(id).hidden = !isShown;
}

/** Unlike a disabled button, this one keeps the focus. Its handler must do nothing meanwhile. */
export function offer(id: string, isUseful: boolean): void {
  byId(id).ariaDisabled = String(!isUseful);
}

export function make(tag: string, properties: Partial<HTMLElement>, ...children: Node[]): HTMLElement {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Copies text, and says so on the button for a moment. Without a clipboard, it offers the text to copy by hand. */
export async function copy(id: string, text: string): Promise<void> {
  const button = byId(id);
  button.dataset.label ??= button.textContent;
  try {
    await navigator.clipboard.writeText(text);
    say(id, "Copied");
    setTimeout(() => say(id, button.dataset.label ?? ""), 1500);
  } catch {
    prompt("Copy this text:", text);
  }
}
