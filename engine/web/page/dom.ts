/** An element of `index.html`. */
export function byId<Type extends HTMLElement = HTMLElement>(id: string): Type {
  return document.getElementById(id) as Type;
}

type Child = Node | string | false | null | undefined;

/** Strings among the children become text, never markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<Omit<HTMLElementTagNameMap[Tag], "style">> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter((child): child is Node | string => Boolean(child)));
  return made;
}

/** Leaves the node alone if it has this text, so that a screen reader does not repeat it. */
export function setText(target: HTMLElement, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}

/** Appends the `first` few of `items`, and a button for the rest, since there may be thousands. */
export function appendSome<Item>(
  parent: HTMLElement,
  items: Item[],
  first: number,
  draw: (some: Item[]) => Node[],
): void {
  parent.append(...draw(items.slice(0, first)));
  const rest = items.slice(first);
  if (rest.length === 0) return;
  const more = element(
    "button",
    { className: "link more" },
    `Show ${rest.length.toLocaleString("en")} more`,
  );
  more.onclick = () => {
    const last = more.previousElementSibling;
    more.remove();
    appendSome(parent, rest, 200, draw);
    const next = last?.nextElementSibling;
    (next?.querySelector("button") ?? (next as HTMLElement | null))?.focus();
  };
  parent.append(more);
}

/** How long a download may take to begin. */
const DOWNLOAD_GRACE_MS = 60_000;

export function download(blob: Blob, name: string): void {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_GRACE_MS);
}
