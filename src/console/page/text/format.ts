/** `create-user` as "Create user", and `ticketId` as "Ticket id". */
export function titleOf(name: string): string {
  const words = name
    .replace(/(?<=\p{Ll})\p{Lu}\p{Lu}+/gu, ' $&')
    .replace(/(?<=\p{Ll})\p{Lu}/gu, (capital) => ` ${capital.toLowerCase()}`)
    .replace(/[-_./]+/g, ' ')
    .trim();
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** Rounded down, so that 0.799 never reads as having reached 80%. */
export function percent(share: number): string {
  return share > 0 && share < 0.01 ? '<1%' : `${Math.floor(share * 100 + 1e-7)}%`;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString()} ${noun}${count === 1 ? '' : 's'}`;
}

export function timeLeft(ms: number): string {
  const seconds = Math.ceil(ms / 1000);
  if (seconds < 3600) return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
  const hours = Math.floor(seconds / 3600);
  return hours < 48 ? counted(hours, 'hour') : counted(Math.floor(hours / 24), 'day');
}

export function duration(ms: number): string {
  return ms < 1000 ? `${ms.toLocaleString()} ms` : `${(ms / 1000).toLocaleString()} s`;
}

export function moment(epochMs: number): string {
  return new Date(epochMs).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
}

/** A day is the same day everywhere. A time is given in the reader's zone, which is named. */
export function dateInWords(iso: string): string {
  const options: Intl.DateTimeFormatOptions = iso.includes('T')
    ? { dateStyle: 'full', timeStyle: 'long' }
    : { dateStyle: 'full', timeZone: 'UTC' };
  return new Date(iso).toLocaleString(undefined, options);
}
