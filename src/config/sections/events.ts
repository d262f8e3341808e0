import type { SettingsReader } from '../settings-reader';

export const AUDIT_ENABLED = 'typesafe.audit.enabled';
export const AUDIT_GROUP = 'typesafe.audit.group';
const WEBHOOK_URL = 'typesafe.webhook.url';
const WEBHOOK_SECRET = 'typesafe.webhook.secret';
const DAY_MS = 24 * 60 * 60 * 1000;
/** The least that Standard Webhooks allows. */
const MIN_SECRET_BYTES = 24;

export interface AuditSettings {
  readonly retentionMs: number;
  /** Who may read it as a caller. Undefined is nobody. */
  readonly group: string | undefined;
}

export interface WebhookSettings {
  readonly url: string;
  /** Each signs every message, so that a receiver can change from one to another. */
  readonly secrets: readonly Buffer[];
  readonly includeArguments: boolean;
}

/** Undefined where it is off. */
export function readAudit(read: SettingsReader): AuditSettings | undefined {
  read.requireVariable(AUDIT_ENABLED);
  const days = read.integer('typesafe.audit.retention-days', { min: 1, max: 36_500 }) ?? 365;
  const group = read.text(AUDIT_GROUP);
  return read.flag(AUDIT_ENABLED) ? { retentionMs: days * DAY_MS, group } : undefined;
}

export function readWebhook(read: SettingsReader): WebhookSettings | undefined {
  read.requireVariable(WEBHOOK_URL);
  const url = read.url(WEBHOOK_URL);
  const texts = read.secret(WEBHOOK_SECRET)?.split(/\s*,\s*/) ?? [''];
  const includeArguments = read.flag('typesafe.webhook.include-arguments') ?? false;
  if (!url) return undefined;

  if (new URL(url).username)
    return read.refuse(WEBHOOK_URL, 'must hold no user or password. The receiver checks the signature.');
  const secrets = texts.map((text) => Buffer.from(/^whsec_([\w+/]+=*)$/.exec(text)?.[1] ?? '', 'base64'));
  if (secrets.every(({ length }) => length >= MIN_SECRET_BYTES)) return { url, secrets, includeArguments };
  return read.refuse(
    WEBHOOK_SECRET,
    `must be whsec_ and at least ${MIN_SECRET_BYTES} bytes in base64. Make one with: echo whsec_$(openssl rand -base64 32)`,
  );
}
