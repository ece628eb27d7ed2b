import * as path from 'node:path';
import { appSource } from './project';

/** Writes an app to a script of a project, and runs it as Node would, but in this process. */
export function synthInProcess(project, script, pools, options) {
  const source = appSource(pools, options);
  project.write(script, source);

  const folder = process.cwd();
  const argv = jest.replaceProperty(process, 'argv', [process.execPath, project.at(script)]);
  let stderr = '';
  const write = jest.spyOn(process.stderr, 'write').mockImplementation((text) => {
    stderr += text;
    return true;
  });
  try {
    process.chdir(project.folder);
    new Function('require', '__dirname', source)(require, path.dirname(project.at(script)));
    return { status: 0, stderr };
  } catch (error) {
    return { status: 1, stderr: `${stderr}${error.message}\n` };
  } finally {
    process.chdir(folder);
    write.mockRestore();
    argv.restore();
  }
}
