import { JsonFile, typescript } from 'projen';

/** Adds `npm run test:<name>` for the tests in `test/<name>`, which need more than Node. */
export function addSuite(
  project: typescript.TypeScriptProject,
  name: string,
  description: string,
): void {
  const config = `test/${name}/jest.config.json`;
  new JsonFile(project, config, {
    marker: false,
    obj: {
      rootDir: '../..',
      testMatch: [`<rootDir>/test/${name}/**/*.test.ts`],
      transform: { '^.+\\.ts$': ['ts-jest', { tsconfig: 'test/tsconfig.json' }] },
      moduleNameMapper: () => project.jest!.config.moduleNameMapper,
      modulePathIgnorePatterns: () => project.jest!.config.modulePathIgnorePatterns,
      sandboxInjectedGlobals: () => project.jest!.config.sandboxInjectedGlobals,
      testTimeout: 900_000,
    },
  });
  project.addTask(`test:${name}`, {
    description,
    steps: [
      { spawn: 'compile' },
      // Each file starts servers of its own, and some of them watch the clock.
      { exec: `jest --ci --maxWorkers=2 --config ${config}`, receiveArgs: true },
    ],
  });
}
