export const LOG_LEVELS = ['debug', 'info', 'warn', 'error', 'off'] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];

/** `console`, pino and winston all fit. */
export interface Logger {
  debug(message: string): void;
  info(message: string): void;
  warn(message: string): void;
  error(message: string): void;
}

/** Writes one line a message to stderr, which leaves stdout to results. */
export function createLogger(
  threshold: LogLevel = 'info',
  stream: NodeJS.WritableStream = process.stderr,
): Logger {
  const writer = (level: LogLevel) => (message: string) => {
    if (LOG_LEVELS.indexOf(level) >= LOG_LEVELS.indexOf(threshold)) {
      stream.write(`[${level}] ${printable(message)}\n`);
    }
  };
  return { debug: writer('debug'), info: writer('info'), warn: writer('warn'), error: writer('error') };
}

const INVISIBLE = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Cs}]/gu;

/**
 * Spells out control, bidirectional and other invisible characters as `\uXXXX`, so that users' text can
 * neither forge a line nor disguise a value. Valid JSON on one line stays valid and keeps its meaning.
 */
export function printable(text: string): string {
  const escape = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return text.replace(INVISIBLE, (character) => character.split('').map(escape).join(''));
}
