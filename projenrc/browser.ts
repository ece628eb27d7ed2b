import { JsonFile, typescript } from 'projen';

const FOLDER = 'report/map/browser';

/**
 * The map's scripts and styles go into the page as they are written. So they are copied to `lib`,
 * and the scripts are type-checked apart, as the only code that may use the DOM.
 */
export function addBrowserFiles(project: typescript.TypeScriptProject): void {
  const config = `src/${FOLDER}/tsconfig.json`;
  new JsonFile(project, config, {
    obj: {
      extends: '../../../../tsconfig.json',
      compilerOptions: {
        allowJs: true,
        checkJs: true,
        noEmit: true,
        // The scripts share one scope, as they do in the page.
        moduleDetection: 'legacy',
        lib: ['es2022', 'dom'],
        types: ['node'],
      },
      include: ['*.js'],
    },
  });
  project.tasks.tryFind('typecheck')!.exec(`tsc -p ${config}`);
  // page.ts looks for them beside itself, and it is also part of the command line's bundle.
  for (const target of [`lib/${FOLDER}`, 'lib/cli/browser']) {
    project.compileTask.exec(`mkdir -p ${target}`);
    project.compileTask.exec(`cp src/${FOLDER}/*.js src/${FOLDER}/*.css ${target}`);
  }
}
