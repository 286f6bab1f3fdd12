// Numbers as text.

const GROUPED = new Intl.NumberFormat("en-US");
const THREE_DIGITS = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });

export const isMissing = (value) => value === null || Number.isNaN(value);

export const counted = (count, noun) => `${GROUPED.format(count)} ${noun}${count === 1 ? "" : "s"}`;

/** A probability from its -log10, which stays finite where the probability itself would round to 0. */
function fromScore(score) {
  if (score < 3) return (10 ** -score).toPrecision(2);
  const exponent = Math.ceil(score);
  const mantissa = (10 ** (exponent - score)).toFixed(1);
  return mantissa === "10.0" ? `1.0e-${exponent - 1}` : `${mantissa}e-${exponent}`;
}

function plainNumber(value) {
  if (value && Math.abs(value) < 1e-4) return value.toExponential(1);
  return Math.abs(value) >= 100 ? GROUPED.format(Math.round(value)) : THREE_DIGITS.format(value);
}

export const FORMATS = {
  text: String,
  count: (value) => GROUPED.format(value),
  rank: (value) => GROUPED.format(value),
  number: plainNumber,
  tenths: (value) => value.toFixed(1),
  hundredths: (value) => value.toFixed(2),
  probability: (value) => (value === 0 ? "< 1e-300" : fromScore(-Math.log10(value))),
  score: fromScore,
};

export const formatted = (value, format) => (isMissing(value) ? "–" : FORMATS[format](value));
