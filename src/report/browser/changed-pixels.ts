import { element, formatCount } from "./dom.js";

const MARK = "#e0157f";
/** A ring stays visible however far the picture is scaled down. */
const RING = { share: 1 / 200, margin: 6 };

/** The new image, faded, with each pixel that differs from the old one marked, and a frame around them all. */
export async function drawChangedPixels(sources: readonly string[]): Promise<HTMLElement> {
  const images = sources.map((src) => element("img", { src }));
  await Promise.all(images.map((image) => image.decode()));
  const width = Math.max(...images.map(({ naturalWidth }) => naturalWidth));
  const height = Math.max(...images.map(({ naturalHeight }) => naturalHeight));
  const canvas = element("canvas", { width, height, role: "img", ariaLabel: "Where it changed" });
  const context = canvas.getContext("2d", { willReadFrequently: true }) as CanvasRenderingContext2D;
  const [before, after] = images.map((image) => {
    context.clearRect(0, 0, width, height);
    context.drawImage(image, 0, 0);
    return new Uint32Array(context.getImageData(0, 0, width, height).data.buffer);
  });
  context.fillStyle = "#fffc";
  context.fillRect(0, 0, width, height);

  context.fillStyle = MARK;
  let [count, left, top, right, bottom] = [0, width, height, 0, 0];
  for (let at = 0; at < width * height; at++) {
    if (before?.[at] === after?.[at]) continue;
    const [x, y] = [at % width, Math.floor(at / width)];
    context.fillRect(x, y, 1, 1);
    [count, left, top, right, bottom] = [count + 1, Math.min(left, x), Math.min(top, y), Math.max(right, x), y];
  }
  if (count === 0) return element("figure", {}, element("figcaption", {}, "Every pixel is the same"));
  context.strokeStyle = MARK;
  context.lineWidth = Math.max(1, RING.share * Math.max(width, height));
  const margin = RING.margin * context.lineWidth;
  context.strokeRect(left - margin, top - margin, right - left + 1 + 2 * margin, bottom - top + 1 + 2 * margin);
  const caption = `Changed · ${formatCount(count, "pixel")}, from ${left}, ${top} to ${right}, ${bottom}`;
  return element("figure", { className: "changed" }, element("figcaption", {}, caption), canvas);
}
