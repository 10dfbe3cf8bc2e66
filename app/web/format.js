// Numbers and times, for people.

export const number = (value, digits = 0) =>
  value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });

export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

/** Those that are not false, on one line. */
export const facts = (...texts) => texts.filter(Boolean).join(" · ");

export function clock(seconds) {
  const whole = Math.floor(seconds);
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const padded = (value) => String(value).padStart(2, "0");
  return `${hours ? `${hours}:${padded(minutes)}` : minutes}:${padded(whole % 60)}`;
}

export function duration(seconds) {
  if (seconds >= 5400) return `${number(seconds / 3600, seconds < 360_000 ? 1 : 0)} hours`;
  return seconds >= 90 ? count(Math.round(seconds / 60), "minute") : count(Math.round(seconds), "second");
}

export function bytes(value) {
  const power = Math.min(4, Math.floor(Math.log10(value || 1) / 3));
  return `${number(value / 1000 ** power, power ? 1 : 0)} ${["B", "kB", "MB", "GB", "TB"][power]}`;
}

/** A bare number or letter would not be known for a speaker. */
export const speakerName = (label) => (/^(\d+|[A-Z])$/.test(label) ? `Speaker ${label}` : label);
