import { format, percentOf } from "../money/money.js";

const TAX_PERCENT = 8;

export function receipt(prices) {
  const net = Object.values(prices).reduce((sum, cents) => sum + cents, 0);
  const tax = percentOf(net, TAX_PERCENT);
  return [...Object.entries(prices), ["Tax", tax], ["Total", net + tax]]
    .map(([label, cents]) => `${label.padEnd(12)}${format(cents).padStart(8)}\n`)
    .join("");
}
