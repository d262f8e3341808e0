export const TEXT_FORMATS = ['email', 'url', 'uuid'] as const;
export type TextFormat = (typeof TEXT_FORMATS)[number];

const LOCAL_PART = /^[\p{L}\p{M}\p{N}!#$%&'*+/=?^_`{|}~-]+$/u;
const DOMAIN_LABEL = /^(?!-)[\p{L}\p{M}\p{N}-]{1,63}(?<!-)$/u;
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
/** Other schemes are left out because `javascript:` and `file:` are URLs too. */
const WEB_URL = /^https?:\/\/[^\s/\\]\S*$/i;

export function matchesFormat(text: string, format: TextFormat): boolean {
  switch (format) {
    case 'email':
      return isEmail(text);
    case 'url':
      return WEB_URL.test(text) && URL.canParse(text);
    case 'uuid':
      return UUID.test(text);
  }
}

/** Letters of any script count, as in josé@example.com. */
function isEmail(text: string): boolean {
  const [local = '', domain = '', ...others] = text.split('@');
  return (
    others.length === 0 &&
    domain.length <= 253 &&
    /\.\p{L}[^.]+$/u.test(domain) &&
    local.split('.').every((part) => LOCAL_PART.test(part)) &&
    domain.split('.').every((label) => DOMAIN_LABEL.test(label))
  );
}
