import { element } from "./dom.js";

/** An image with its size in pixels. `position` is 0 for the old one. */
export function drawImage(src: string, position: number): HTMLElement {
  const alt = position === 0 ? "Before" : "After";
  const caption = element("figcaption", {}, alt);
  if (!src) return element("figure", {}, caption, "No image");
  const image = element("img", { src, alt });
  image.onload = (): void => caption.append(` · ${image.naturalWidth} × ${image.naturalHeight} px`);
  image.onerror = (): void => button.replaceWith("This browser cannot draw it");
  const onclick = (): void => openAtFullSize(image, caption.textContent);
  const button = element("button", { title: "Open at full size", onclick }, image);
  return element("figure", {}, caption, button);
}

/** In a dialog, since browsers refuse to follow a link to a data URI. */
function openAtFullSize({ src, alt, naturalWidth }: HTMLImageElement, caption: string | null): void {
  const close = element("button", { onclick: () => dialog.close() }, "Close");
  const dialog: HTMLDialogElement = element(
    "dialog",
    { ariaLabel: alt, onclose: () => dialog.remove() },
    element("p", {}, close, caption),
    element("img", { src, alt, ...(naturalWidth > 0 && { width: naturalWidth }) }),
  );
  document.body.append(dialog);
  dialog.showModal();
}
