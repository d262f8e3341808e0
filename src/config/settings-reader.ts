import { existsSync } from 'node:fs';
import { resolve } from 'node:path';

import { didYouMean, nearest } from '../text/suggest';
import type { Property } from './properties';

/** A setting in effect, for people to read. A secret's value is masked. */
export interface SettingEntry {
  readonly key: string;
  readonly value: string;
  readonly source: string;
}

export interface Range {
  readonly min?: number;
  readonly max?: number;
}

const MODULE_EXTENSIONS = ['', '.ts', '.js', '.mts', '.mjs', '.cts', '.cjs'];

/**
 * Reads typed values by key. It collects problems instead of throwing, so that one message lists them all,
 * and learns the known keys from what is asked for. Each method gives undefined for an absent or empty value.
 */
export class SettingsReader {
  readonly problems: string[] = [];
  readonly warnings: string[] = [];
  readonly entries: SettingEntry[] = [];
  readonly #known = new Set<string>();

  constructor(private readonly properties: ReadonlyMap<string, Property>) {}

  text(key: string): string | undefined {
    const text = this.#read(key, (value) => value);
    if (text === undefined) return undefined;
    if (/^(["'“‘]).*["'”’]$/.test(text))
      return this.refuse(key, 'is in quotes, which would be part of the value. Remove them.');
    if (/\s[#!](?:\s|$)|\s#\p{L}/u.test(text))
      return this.refuse(key, 'has a comment after its value. Put it on a line of its own.');
    return text;
  }

  /** Never quoted in a message. */
  secret(key: string): string | undefined {
    return this.#read(key, () => '********');
  }

  /** A secret that goes into a header, where a quote or a space can only be a slip. */
  apiKey(key: string): string | undefined {
    const secret = this.secret(key);
    return secret && /[\s"']/.test(secret)
      ? this.refuse(key, 'holds a quote or a space. Give the key alone.')
      : secret;
  }

  list(key: string, separator: string | RegExp = ','): string[] {
    return splitList(this.text(key), separator);
  }

  flag(key: string): boolean | undefined {
    const choice = this.choice(key, ['true', 'false']);
    return choice && choice === 'true';
  }

  /** Case, `-` and `_` do not matter. */
  choice<const T extends string>(key: string, choices: readonly T[]): T | undefined {
    const text = this.text(key);
    if (text === undefined) return undefined;
    const bare = (word: string): string => word.toLowerCase().replace(/[-_]/g, '');
    const problem = (): string =>
      `is "${text}", but must be one of ${choices.join(', ')}.${didYouMean(text, choices)}`;
    return choices.find((choice) => bare(choice) === bare(text)) ?? this.refuse(key, problem());
  }

  integer(key: string, { min = -(2 ** 31), max = 2 ** 31 - 1 }: Range = {}): number | undefined {
    const text = this.text(key);
    if (text === undefined) return undefined;
    if (!/^[-+]?\d+$/.test(text))
      return this.refuse(key, `is "${text}", but must be a whole number in plain digits.`);
    const value = Number(text);
    if (value >= min && value <= max) return value;
    return this.refuse(key, `is ${text}, but must be ${value < min ? `at least ${min}` : `at most ${max}`}.`);
  }

  probability(key: string): number | undefined {
    const text = this.text(key);
    if (text === undefined) return undefined;
    if (/^(?:\d+\.?\d*|\.\d+)$/.test(text) && Number(text) <= 1) return Number(text);
    const meant = parseFloat(text.replace(',', '.')) / (/^\d\d(?:[.,]\d+)?$|%$/.test(text) ? 100 : 1);
    const example = meant > 0 && meant <= 1 ? Number(meant.toFixed(6)) : 0.9;
    return this.refuse(key, `is "${text}", but must be a number from 0 to 1, written like ${example}.`);
  }

  /** A URL can hold a password, so that is masked and a bad one is not quoted. */
  url(key: string, protocols: readonly string[] = ['https', 'http']): string | undefined {
    const text = this.#read(key, (value) => value.replace(/(?<=\/\/).*(?=@)|(?<=\?).*/g, '********'));
    if (text === undefined) return undefined;
    const fits = protocols.some((protocol) => text.toLowerCase().startsWith(`${protocol}://`));
    if (fits && !/\s/.test(text) && URL.canParse(text.replace(/^jdbc:/, ''))) return text;
    return this.refuse(
      key,
      `must be a URL that begins with ${protocols.map((name) => `${name}://`).join(' or ')}.`,
    );
  }

  /** A module named by a setting: beside its settings file, or else in the working directory. */
  modulePath(key: string, path: string): string | undefined {
    const candidates = this.#foldersOf(key).flatMap((folder) =>
      MODULE_EXTENSIONS.map((extension) => resolve(folder, path + extension)),
    );
    const hint = /^(?:[a-z]\w*\.)+[A-Z]\w*$/.test(path) ? 'In place of a Java class, give' : 'Give';
    return (
      candidates.find(existsSync) ??
      this.refuse(key, `names ${path}, which was not found. ${hint} the path of a .ts or .js file.`)
    );
  }

  /** Any other file, looked for in the same way. */
  filePath(key: string, path: string): string | undefined {
    const candidates = this.#foldersOf(key).map((folder) => resolve(folder, path));
    return candidates.find(existsSync) ?? this.refuse(key, `names ${path}, which was not found.`);
  }

  /** For a safeguard, which an unset or empty variable must not switch off. */
  requireVariable(key: string): void {
    const name = variableOf(this.properties.get(key)?.text ?? '');
    if (name !== undefined && this.raw(key) === undefined) {
      this.refuse(
        key,
        `takes its value from the environment variable ${name}, which is not set. Set it, or remove the line.`,
      );
    }
  }

  /** A list of safeguards, where a second line is more likely meant to add to the first than to replace it. */
  guardList(key: string): string[] {
    const names = this.list(key);
    const { replaces } = this.properties.get(key) ?? {};
    if (replaces && names.length > 0 && splitList(replaces.text).some((name) => !names.includes(name))) {
      this.refuse(
        key,
        `would replace line ${replaces.line}, and not add to it. Put all the names on one line.`,
      );
    }
    return names;
  }

  /** What follows the prefix in each key that has it. */
  suffixesOf(prefix: string): string[] {
    return [...this.properties.keys()]
      .filter((key) => key.startsWith(prefix))
      .map((key) => key.slice(prefix.length));
  }

  /** Any key's value, with no checks. */
  raw(key: string): string | undefined {
    const text = this.properties.get(key)?.text ?? '';
    const name = variableOf(text);
    return (name === undefined ? text : process.env[name]?.trim()) || undefined;
  }

  refuse(key: string, problem: string): undefined {
    const source = this.properties.get(key)?.source;
    this.problems.push(`${key}${source ? ` (${source})` : ''} ${problem}`);
    return undefined;
  }

  /** Other programs' keys may share the file, so only ours, and near misses of ours, are refused. */
  refuseUnknownKeys(): void {
    for (const key of this.properties.keys()) {
      if (this.#known.has(key)) continue;
      const isOurs =
        /^\W*(?:typesafe|routing)[._-]/i.test(key) || nearest(key.split('.')[0] ?? '', ['typesafe'], 2);
      if (!isOurs && !nearest(key, this.#known, 2)) continue;
      const byName = [...this.#known].find((known) => known.endsWith(`.${key.split('.').at(-1) ?? ''}`));
      const meant = nearest(key, this.#known, 3) ?? byName ?? nearest(key, this.#known);
      this.refuse(key, `is not a setting. ${meant ? `Did you mean ${meant}?` : 'See docs/settings.md.'}`);
    }
  }

  #foldersOf(key: string): string[] {
    return [this.properties.get(key)?.directory ?? '.', '.'];
  }

  #read(key: string, shown: (value: string) => string): string | undefined {
    this.#known.add(key);
    const property = this.properties.get(key);
    const value = this.raw(key);
    if (!property) return undefined;
    const { source, written = '', replaces } = property;
    if (replaces) this.warnings.push(`${key} is set twice: ${source} replaces line ${replaces.line}.`);
    if (value === undefined) return undefined;

    // The format reads C:\temp with a tab, and lets a final backslash swallow the next line.
    if (/\\(?!u[\da-f]{4})[\p{L}\d]/iu.test(written.replaceAll('\\\\', ''))) {
      return this.refuse(
        key,
        'has a backslash, which this format reads as an escape. Write / or \\\\ instead.',
      );
    }
    if (/typesafe\.[\w.-]+ *[=:]/.test(value))
      return this.refuse(key, 'runs into the next setting. Remove the backslash at the end of its line.');
    if (value.includes('\uFFFD'))
      return this.refuse(key, 'holds a character that is not UTF-8. Save the file as UTF-8.');
    if (/^\$(?:\{[\w:.-]+\}|[A-Z][A-Z_\d]*_[A-Z_\d]+)$/.test(value)) {
      return this.refuse(key, 'names a variable in a way that this format does not read. Write $_NAME.');
    }
    this.entries.push({ key, value: shown(value), source });
    return value;
  }
}

export function splitList(text: string | undefined, separator: string | RegExp = ','): string[] {
  const items = (text ?? '').split(separator).map((item) => item.trim());
  return [...new Set(items.filter(Boolean))];
}

function variableOf(text: string): string | undefined {
  return text.startsWith('$_') ? text.slice(2).toUpperCase() : undefined;
}
