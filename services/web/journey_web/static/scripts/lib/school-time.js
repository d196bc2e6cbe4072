// Date-time fields are in the school's time zone, wherever the browser is.
const DAY = 86_400_000;
const timeZone = document.querySelector("meta[name=time-zone]").content;
// Swedish writes dates and times in ISO order.
const WALL_CLOCK = new Intl.DateTimeFormat("sv-SE", { timeZone, dateStyle: "short", timeStyle: "medium" });

const offsetAt = (moment) => Date.parse(`${WALL_CLOCK.format(moment).replace(" ", "T")}Z`) - moment;

/** A time that comes twice, as the clocks go back, is its first. */
export function momentOf(wallClock) {
  const asIfUtc = Date.parse(`${wallClock}Z`);
  const moment = [asIfUtc - DAY, asIfUtc + DAY]
    .map((near) => asIfUtc - offsetAt(near))
    .find((candidate) => candidate + offsetAt(candidate) === asIfUtc);
  if (moment === undefined) {
    throw new Error(`The clocks go forward that night and skip ${wallClock.slice(11)}. Choose another time.`);
  }
  return new Date(moment).toISOString();
}
