import type { Config } from 'jest';

const { availableParallelism } = process.getBuiltinModule('node:os');

const config: Config = {
  roots: ['<rootDir>/src', '<rootDir>/test'],
  testMatch: ['<rootDir>/test/**/*.test.ts'],
  testEnvironment: '<rootDir>/test/support/environment.js',
  // jest leaves one core free, which on two cores would run the suites one by one.
  maxWorkers: Math.max(2, availableParallelism() - 1),
  testTimeout: 60_000,
  transform: { '\\.ts$|/node_modules/jose/.+\\.js$': ['ts-jest', { tsconfig: 'test/tsconfig.json' }] },
  // jose ships only as an ES module, which jest cannot require.
  transformIgnorePatterns: ['/node_modules/(?!jose/)'],
  moduleNameMapper: {
    '^tinystruct-typesafe$': '<rootDir>/src/index.ts',
    '^tinystruct-typesafe/(\\w+)$': '<rootDir>/src/$1/index.ts',
  },
  // The console's page runs in Chromium, where its suite drives it and jest cannot count lines.
  collectCoverageFrom: ['src/**/*.ts', '!src/console/page/**'],
  coverageReporters: ['text'],
  coverageThreshold: { global: { lines: 90 } },
};

// From Node 22 on, jest loads this file as it stands, and `import` or `export` would bring a warning.
module.exports = config;
