const js = require('@eslint/js');
const { createTypeScriptImportResolver } = require('eslint-import-resolver-typescript');
const { importX } = require('eslint-plugin-import-x');
const { defineConfig } = require('eslint/config');
const globals = require('globals');
const tseslint = require('typescript-eslint');

/** The rows of docs/architecture.md, top first. Nothing imports from a row above its own. */
const layers = [
  ['cli'],
  ['http', 'console', 'mcp', 'tools', 'nest', 'evaluation', 'testing'],
  ['index.ts', 'create-dispatcher.ts', 'start-engine.ts', 'modules'],
  ['conversation'],
  ['dispatch'],
  ['teaching'],
  ['engines', 'confirmation', 'events'],
  ['stores', 'extract', 'cases'],
  ['actions', 'text', 'config', 'net'],
  ['errors.ts', 'logger.ts', 'lazy.ts', 'remembered.ts', 'unbundled.ts'],
].map((row) => row.map((entry) => `./src/${entry}`));

const zones = layers.slice(1).map((target, above) => ({ target, from: layers.slice(0, above + 1).flat() }));

module.exports = defineConfig(
  { ignores: ['dist', 'coverage'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node }, rules: { eqeqeq: 'error' } },
  { files: ['**/*.js', 'bin/dispatcher'], languageOptions: { sourceType: 'commonjs' } },
  { files: ['test/**/*.ts', '*.ts'], extends: [tseslint.configs.recommended] },
  {
    files: ['test/**'],
    rules: { '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_' }] },
    plugins: { '@typescript-eslint': tseslint.plugin },
  },
  {
    files: ['{src,examples,bench,training}/**/*.ts'],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      // It also forbids using a function that is declared to return `undefined`.
      '@typescript-eslint/no-confusing-void-expression': 'off',
      '@typescript-eslint/no-extraneous-class': ['error', { allowWithDecorator: true }],
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true, argsIgnorePattern: '^_' }],
      // Heavy dependencies load on first use, and `import()` is not available inside jest.
      '@typescript-eslint/no-require-imports': 'off',
    },
  },
  {
    // Numeric loops index arrays whose bounds they have just established.
    files: ['src/engines/{local,taught}/**/*.ts', 'src/engines/assignment.ts', 'training/**/*.ts'],
    rules: { '@typescript-eslint/no-non-null-assertion': 'off' },
  },
  {
    files: ['src/**/*.ts'],
    plugins: { 'import-x': importX },
    settings: {
      'import-x/extensions': ['.ts'],
      'import-x/parsers': { '@typescript-eslint/parser': ['.ts'] },
      'import-x/resolver-next': [createTypeScriptImportResolver()],
    },
    rules: {
      'import-x/no-cycle': ['error', { ignoreExternal: true }],
      'import-x/no-restricted-paths': ['error', { zones }],
      'no-console': 'error',
    },
  },
);
