const original = new Map<string, string | undefined>();

/** Sets environment variables until the end of the test. */
export function setVariables(variables: Record<string, string>) {
  for (const [name, value] of Object.entries(variables)) {
    if (!original.has(name)) original.set(name, process.env[name]);
    process.env[name] = value;
  }
}

afterEach(() => {
  for (const [name, value] of original) {
    if (value === undefined) delete process.env[name];
    else process.env[name] = value;
  }
  original.clear();
});
