/** What `// prints: A … B` comments promise, or `# prints:` in a shell: each piece, in that order, with anything between. */
export function promisedOutput(code: string) {
  const pieces = [...code.matchAll(/(?:\/\/|#) prints: (.+)/g)].flatMap(([, text]) => text.split('…'));
  const patterns = pieces.map((piece) => piece.trim().replace(/[^\w ]/g, '\\$&'));
  return pieces.length > 0 ? new RegExp(patterns.join('.*')) : undefined;
}
