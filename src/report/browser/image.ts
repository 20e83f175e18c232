import { drawChangedPixels } from "./changed-pixels.js";
import { element } from "./dom.js";

const SVG = "data:image/svg+xml;base64,";

/** The old and the new, and where they differ if both are made of pixels. */
export function drawImages(sources: readonly string[]): HTMLElement {
  const node = element("div", { className: "images" }, sources.map(drawImage));
  // One that cannot be drawn says so in its own figure.
  if (sources.every((src) => src && !src.startsWith(SVG)))
    drawChangedPixels(sources).then(
      (figure) => node.append(figure),
      () => {},
    );
  return node;
}

/** An SVG without a width has no size of its own, and would be drawn as small as can be. */
function viewBoxOf(src: string): { width: number; height: number } | undefined {
  const [tag = ""] = (src.startsWith(SVG) && /<svg\b[^>]*>/.exec(atob(src.slice(SVG.length)))) || [];
  const [, , width, height] =
    /\sviewBox\s*=\s*["']\s*([^"']*)/
      .exec(tag)?.[1]
      ?.split(/[\s,]+/)
      .map(Number) ?? [];
  return width && height && !/\s(width|height)\s*=\s*["'][\d.]+[a-z]*["']/.test(tag) ? { width, height } : undefined;
}

/** An image with its size in pixels. `position` is 0 for the old one. */
function drawImage(src: string, position: number): HTMLElement {
  const alt = position === 0 ? "Before" : "After";
  const caption = element("figcaption", {}, alt);
  if (!src) return element("figure", {}, caption, "No image");
  const box = viewBoxOf(src);
  const image = element("img", { src, alt, ...(box && { width: box.width }) });
  const size = (): { width: number; height: number } =>
    box ?? { width: image.naturalWidth, height: image.naturalHeight };
  image.onload = (): void => caption.append(` · ${size().width} × ${size().height} px`);
  image.onerror = (): void => button.replaceWith("This browser cannot draw it");
  const onclick = (): void => openAtFullSize(image, size().width, caption.textContent);
  const button = element("button", { title: "Open at full size", onclick }, image);
  return element("figure", {}, caption, button);
}

/** In a dialog, since browsers refuse to follow a link to a data URI. */
function openAtFullSize({ src, alt }: HTMLImageElement, width: number, caption: string | null): void {
  const close = element("button", { onclick: () => dialog.close() }, "Close");
  const dialog: HTMLDialogElement = element(
    "dialog",
    { ariaLabel: alt, onclose: () => dialog.remove() },
    element("p", {}, close, caption),
    element("img", { src, alt, ...(width > 0 && { width }) }),
  );
  document.body.append(dialog);
  dialog.showModal();
}
