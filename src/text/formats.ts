export const TEXT_FORMATS = ['email', 'url', 'uuid'] as const;
export type TextFormat = (typeof TEXT_FORMATS)[number];

const EMAIL =
  /^[\p{L}\p{M}\p{N}!#$%&'*+/=?^_`{|}~-]+(?:\.[\p{L}\p{M}\p{N}!#$%&'*+/=?^_`{|}~-]+)*@(?:[\p{L}\p{M}\p{N}-]+\.)+\p{L}[\p{L}\p{M}\p{N}-]+$/u;
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
/** Other schemes are left out because `javascript:` and `file:` are URLs too. */
const WEB_URL = /^https?:\/\/[^\s/\\]\S*$/i;

export function matchesFormat(text: string, format: TextFormat): boolean {
  switch (format) {
    case 'email':
      return text.includes('@') && EMAIL.test(text);
    case 'url':
      return WEB_URL.test(text) && URL.canParse(text);
    case 'uuid':
      return UUID.test(text);
  }
}
