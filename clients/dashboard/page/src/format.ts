// Numbers and times as the page writes them.

const whole = new Intl.NumberFormat("en");
const moment = new Intl.DateTimeFormat(undefined, {
  dateStyle: "medium",
  timeStyle: "short",
  hourCycle: "h23",
});
const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "medium", hourCycle: "h23" });
const calendar = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric" });
const relative = new Intl.RelativeTimeFormat("en");

type Integer = number | bigint;

export const integer = (value: Integer): string => whole.format(value);

export const count = (value: Integer, noun: string): string =>
  `${integer(value)} ${noun}${Number(value) === 1 ? "" : "s"}`;

export const decimal = (value: number): string => (Number.isNaN(value) ? "–" : value.toFixed(2));

export function signed(value: number, decimals = 2): string {
  if (Number.isNaN(value)) return "–";
  return (value < 0 ? "−" : "+") + Math.abs(value).toFixed(decimals);
}

export const dateAndTime = (milliseconds: Integer): string => moment.format(Number(milliseconds));

export const day = (milliseconds: Integer): string => calendar.format(Number(milliseconds));

export const timeOfDay = (milliseconds: Integer): string => clock.format(Number(milliseconds));

export function ago(milliseconds: Integer): string {
  const minutes = Math.floor((Date.now() - Number(milliseconds)) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 120) return relative.format(-minutes, "minute");
  const hours = Math.floor(minutes / 60);
  return hours < 48
    ? relative.format(-hours, "hour")
    : relative.format(-Math.floor(hours / 24), "day");
}

export const sentence = (text: string): string =>
  text.charAt(0).toUpperCase() + text.slice(1) + (text.endsWith(".") ? "" : ".");
