const PERIODS = [
  { daysAgo: 0, name: "Today" },
  { daysAgo: 1, name: "Yesterday" },
  { daysAgo: 7, name: "Previous 7 days" },
];

const month = new Intl.DateTimeFormat("en", { month: "long", year: "numeric" });

/** The heading that a chat is listed under, by the user's own calendar. */
export function periodOf(time: number, now: Date): string {
  const startOf = (daysAgo: number): number =>
    new Date(now.getFullYear(), now.getMonth(), now.getDate() - daysAgo).getTime();
  return PERIODS.find(({ daysAgo }) => time >= startOf(daysAgo))?.name ?? month.format(time);
}
