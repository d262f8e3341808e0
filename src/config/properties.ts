/** Gathers keys and their text from files and from code, remembering where each came from. */
import { readFileSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';

import { Properties as PropertiesParser, type PropertyNode } from 'properties-file/parser';

import { codeOf, DispatcherError, messageOf } from '../errors';

export type Properties = Readonly<Record<string, string | number | boolean | readonly string[] | undefined>>;

export interface Property {
  /** Trimmed. */
  readonly text: string;
  /** As it stands in the file, before backslashes are read. */
  readonly written?: string;
  /** For messages: `application.properties:12`. */
  readonly source: string;
  /** The folder of its file. */
  readonly directory?: string;
  /** An earlier line of the same file that it replaces. */
  readonly replaces?: { readonly text: string; readonly line: number };
}

const MAX_FILE_BYTES = 1024 * 1024;

export function readPropertiesFile(file: string): Map<string, Property> {
  const properties = new Map<string, Property>();
  const earlier = new Map<string, { text: string; line: number }>();
  for (const { key, value, escapedValue, separatorChar, startingLineNumber: line } of parse(file)) {
    // Text pasted from a page or a chat brings spaces that the format does not know as such.
    const [name, text] = [key.replace(/^[\s\p{Cf}]+|[\s\p{Cf}]+$/gu, ''), value.trim()];
    // The rest of a wrapped list would otherwise pass as a key of its own, and drop out of its safeguard.
    if (!separatorChar && /^[\p{L}\d,$]/u.test(name) && !(/^[\w-]+\.[\w.-]+$/.test(name) && text)) {
      const fix = 'To continue a value, end the line before with a backslash and nothing after it.';
      throw new DispatcherError('INVALID_SETTINGS', `${file}:${line} is not of the form key=value. ${fix}`);
    }
    const replaced = earlier.get(name);
    earlier.set(name, { text, line });
    properties.set(name, {
      text,
      written: escapedValue,
      source: `${file}:${line}`,
      directory: dirname(resolve(file)),
      ...(replaced && replaced.text !== text && { replaces: replaced }),
    });
  }
  return properties;
}

export function readProperties(properties: Properties, source: string): Map<string, Property> {
  const stated = Object.entries(properties).filter(([, value]) => value !== undefined);
  return new Map(stated.map(([key, value]) => [key.trim(), { text: String(value).trim(), source }]));
}

function parse(file: string): PropertyNode[] {
  try {
    if (statSync(file).size > MAX_FILE_BYTES) throw new Error('it is larger than 1 MB');
    const content = readFileSync(file, 'utf8');
    if (content.includes('\0')) throw new Error('it is not UTF-8 text. Save it as UTF-8');
    return new PropertiesParser(content).getProperties();
  } catch (error) {
    const cause = codeOf(error) === 'ENOENT' ? 'there is no such file' : messageOf(error);
    const hint = /unicode/i.test(cause) ? ' In a path, write / or \\\\ for each backslash.' : '';
    throw new DispatcherError('INVALID_SETTINGS', `Cannot read the settings in ${file}: ${cause}.${hint}`, {
      cause: error,
    });
  }
}
