import * as fs from 'node:fs';
import * as path from 'node:path';
import { appSource, newProject as newFolder } from '../support/project';
import { ROOT } from '../support/scratch';
import { synthInProcess } from '../support/synth-in-process';

// Which app is running depends on the process, so `node` starts a real one. What that app then does
// to the folder does not, so `synth` stays in this process. The cluster suite runs `cdk8s synth`.
function newProject() {
  const project = newFolder();
  const synth = (script, pools, options = {}) => synthInProcess(project, script, pools, options);
  return { ...project, synth };
}

const BOTH = { a: 1, b: 1 };
const ALL_FILES = ['a.tf.json', 'b.tf.json', 'pools.json'];
const QUIET = { status: 0, stderr: '' };
const REMOVED_B = {
  status: 0,
  stderr: 'removed dist-pools/prod/b.tf.json, which this app wrote and no longer emits\n',
};
const REFERENCE = { cluster: { emitPools: false } };
const TESTING = { app: 'Testing.app()' };

const synthesized = newProject();
beforeAll(() => {
  synthesized.write('main.js', appSource(BOTH));
  expect(synthesized.node('main.js')).toMatchObject(QUIET);
});

/** Another checkout of a project whose `main.js` has written the pools `a` and `b`. */
function checkout() {
  const project = newProject();
  fs.cpSync(synthesized.folder, project.folder, { recursive: true });
  return project;
}

function expectUntouched(project) {
  expect(project.files()).toEqual(synthesized.files());
  expect(project.ledger()).toBe(synthesized.ledger());
}

describe('the app that wrote the files', () => {
  test('is named by paths from the folder, and gives an older version no digest to remove by', () => {
    const { formatVersion, apps, files } = JSON.parse(synthesized.ledger());
    expect(formatVersion).toBe(2);
    expect(Object.entries(files)).toEqual(ALL_FILES.map((name) => [name, 'see apps']));
    expect(apps).toMatchObject([{ script: '../../main.js', outdirSetInCode: false }]);
    expect(Object.keys(apps[0].files)).toEqual(ALL_FILES);
  });

  test.each<[string, (project) => unknown]>([
    ['node', ({ node }) => node('main.js')],
    ['node, with no extension', ({ node }) => node('main')],
    ['a link', ({ node }) => node('link.js')],
  ])('replaces and removes them in another checkout, run through %s', (_, run) => {
    const project = checkout();
    project.write('main.js', appSource({ a: 7 }));
    fs.symlinkSync('main.js', project.at('link.js'));
    expect(run(project)).toMatchObject(REMOVED_B);
    expect(project.names()).toEqual(['a.tf.json', 'pools.json']);
    expect(project.files()['a.tf.json']).toContain('"max_size": 7');
    const owners = JSON.parse(project.ledger()).apps;
    expect(owners).toMatchObject([{ script: '../../main.js', outdir: '../../dist' }]);
  });

  test('is known as an ES module', () => {
    const project = newProject();
    const prelude = `import { createRequire } from 'node:module';
      const require = createRequire(import.meta.url);`;
    project.write('main.mjs', prelude + appSource(BOTH));
    project.node('main.mjs');
    project.write('main.mjs', prelude + appSource({ a: 1 }));
    expect(project.node('main.mjs')).toMatchObject(REMOVED_B);
  });

  test('is the same in another checkout when its outdir is made from __dirname', () => {
    const [first, second] = [newProject(), newProject()];
    const options = { app: "new App({ outdir: __dirname + '/out' })" };
    first.synth('main.js', BOTH, options);
    fs.cpSync(first.folder, second.folder, { recursive: true });
    expect(second.synth('main.js', { a: 2 }, options)).toMatchObject(REMOVED_B);
  });

  test('keeps them while emitPools is false, and still owns them afterwards', () => {
    const project = checkout();
    const { status, stderr } = project.synth('main.js', BOTH, REFERENCE);
    expect(status).toBe(0);
    expect(stderr.match(/was kept, since emitPools is false/g)).toHaveLength(2);
    expect(project.names()).toEqual(ALL_FILES);
    expect(project.files()['pools.json']).toContain('"external": true');
    expect(project.synth('main.js', { a: 1 })).toMatchObject(REMOVED_B);
  });

  test('saves a hand edit before it replaces the file, and says so', () => {
    const project = checkout();
    fs.writeFileSync(project.poolFile('a.tf.json'), 'by hand');
    const { status, stderr } = project.synth('main.js', BOTH);
    const [, copy] = /a\.tf\.json: may have been edited by hand.* saved as (\S+)/.exec(stderr);
    expect(status).toBe(0);
    expect(fs.readFileSync(project.poolFile(copy), 'utf8')).toBe('by hand');
    expectUntouched(project);
  });

  test("does not take a checkout's line endings for an edit", () => {
    const project = checkout();
    for (const name of [...ALL_FILES, '.cdk8s-placement']) {
      const text = fs.readFileSync(project.poolFile(name), 'utf8');
      fs.writeFileSync(project.poolFile(name), text.replaceAll('\n', '\r\n'));
    }
    expect(project.synth('main.js', { a: 2 })).toMatchObject(REMOVED_B);
  });

  test('removes nothing when it has no script to be known by', () => {
    const project = newProject();
    project.node('-e', appSource(BOTH));
    const { status, stderr } = project.node('-e', appSource({ a: 2 }));
    expect(status).toBe(0);
    expect(stderr).toMatch(/b\.tf\.json: .* was kept, since an app with no entry script/);
    expect(project.names()).toEqual(ALL_FILES);
  });
});

describe('a second app', () => {
  test.each([
    ['another script', 'other.js', {}],
    ['the same script with another outdir', 'main.js', { app: "new App({ outdir: 'two' })" }],
  ])("from %s adds its pools, and leaves the first app's", (_, script, options) => {
    const project = checkout();
    const { status, stderr } = project.synth(script, { c: 1 }, options);
    expect(status).toBe(0);
    expect(stderr).toMatch(/did not write pools\.json, which the app main\.js owns\n.*poolsOutdir/);
    expect(project.files()).toEqual({ ...synthesized.files(), 'c.tf.json': expect.any(String) });

    expect(project.synth('main.js', { a: 1 })).toMatchObject(REMOVED_B);
    expect(project.names()).toEqual(['a.tf.json', 'c.tf.json', 'pools.json']);
  });

  test('with emitPools false passes, and changes nothing', () => {
    const project = checkout();
    const { status, stderr } = project.synth('team.js', BOTH, REFERENCE);
    expect(status).toBe(0);
    expect(stderr).toContain('did not write pools.json');
    expectUntouched(project);
  });

  test('of the same name, in another folder, is not taken for the first', () => {
    const project = checkout();
    const cluster = { poolsOutdir: '../dist-pools/prod' };
    project.write('two/main.js', `process.chdir(__dirname); ${appSource({}, { cluster })}`);
    expect(project.node('two/main.js').stderr).toContain('the app ../main.js owns');
    expectUntouched(project);
  });

  test("fails on another's pool file and writes nothing, until it is handed the files", () => {
    const project = checkout();
    fs.rmSync(project.at('main.js'));
    fs.rmSync(project.at('dist'), { recursive: true });
    const { status, stderr } = project.synth('renamed.js', { a: 2, b: 1 });
    expect(status).toBe(1);
    expect(stderr).toContain('a.tf.json: would be replaced, but the app main.js wrote it');
    expect(fs.readdirSync(project.at('dist'))).toEqual([]);
    expectUntouched(project);

    const [, line, ledger] = /delete the line (.*) from (\S+placement)/.exec(stderr);
    const lines = project.ledger().split('\n');
    project.write(ledger, lines.filter((each) => !each.includes(line)).join('\n'));
    expect(project.synth('renamed.js', { a: 2, b: 1 })).toMatchObject(QUIET);
    expect(project.synth('renamed.js', { a: 2 })).toMatchObject(REMOVED_B);
  });
});

describe('a file that two apps emit', () => {
  function shared() {
    const project = checkout();
    expect(project.synth('other.js', BOTH)).toMatchObject(QUIET);
    return project;
  }

  test('causes no warning, and the ledger settles', () => {
    const project = shared();
    const ledger = project.ledger();
    for (const script of ['main.js', 'other.js']) {
      expect(project.synth(script, BOTH)).toMatchObject(QUIET);
      expect(project.ledger()).toBe(ledger);
    }
    expect(JSON.parse(ledger).files).toEqual(JSON.parse(synthesized.ledger()).files);
  });

  test('stays when its owner drops it, until the other does', () => {
    const project = shared();
    const { stderr } = project.synth('main.js', { a: 1 });
    expect(stderr).toMatch(/b\.tf\.json: .* was kept, since the app other\.js emits it too/);
    expect(project.synth('main.js', { a: 1 })).toMatchObject(QUIET);
    expect(project.names()).toEqual(ALL_FILES);
    expect(project.synth('other.js', { a: 1 })).toMatchObject(REMOVED_B);
  });

  test('stays when the other drops it, until its owner does', () => {
    const project = shared();
    project.synth('other.js', { a: 1 });
    expect(project.names()).toEqual(ALL_FILES);
    expect(project.synth('main.js', { a: 1 })).toMatchObject(REMOVED_B);
  });

  test('is changed by its owner first, and the other fails until it agrees', () => {
    const project = shared();
    const changed = { a: 2, b: 1 };
    expect(project.synth('other.js', changed).status).toBe(1);
    expect(project.synth('main.js', changed).stderr).toContain('also emitted by the app other.js');
    expect(project.synth('other.js', BOTH).status).toBe(1);
    expect(project.synth('other.js', changed)).toMatchObject(QUIET);
  });
});

describe('a test', () => {
  const jest = [path.join(ROOT, 'node_modules/jest/bin/jest.js'), '--rootDir=.', '--transform={}'];
  const RUNNERS: [string, string, string[]][] = [
    ['jest', '', jest],
    ['node:test', "const { test } = require('node:test');", ['--test', 'app.test.js']],
  ];

  describe.each(RUNNERS)('under %s', (_, prelude, args) => {
    function runTest(project, pools, app) {
      project.write(
        'app.test.js',
        `${prelude} test('it', () => { ${appSource(pools, { app })} });`,
      );
      expect(project.node(...args).status).toBe(0);
    }

    test.each(['Testing.app()', 'new App()'])("with %s leaves an app's folder alone", (app) => {
      const project = checkout();
      runTest(project, { a: 9, toy: 1 }, app);
      expectUntouched(project);
    });

    test('does not lock out the app by running first', () => {
      const project = newProject();
      runTest(project, { a: 9 }, 'new App()');
      expect(project.names()).toEqual(['a.tf.json', 'pools.json']);
      expect(project.synth('main.js', BOTH)).toMatchObject(QUIET);
      expectUntouched(project);
    });
  });

  test("with Testing.app() changes nothing, even from the app's own script", () => {
    const project = checkout();
    expect(project.synth('main.js', { a: 9 }, TESTING).stderr).toContain('this test wrote none');
    expectUntouched(project);
  });

  test('with Testing.app() does not remove even its own files, and the app warns of them', () => {
    const project = newProject();
    project.synth('check.js', BOTH, TESTING);
    project.synth('check.js', { a: 2 }, TESTING);
    expect(project.files()['a.tf.json']).toContain('"max_size": 2');
    expect(project.synth('main.js', { a: 1 }).stderr).toContain('b.tf.json: is left over');
    expect(project.names()).toEqual(ALL_FILES);
  });
});

describe('a ledger that names no owner', () => {
  function released() {
    const project = newProject();
    const fixture = path.join(ROOT, 'test/fixtures/released-pool-folder');
    fs.cpSync(fixture, project.poolFile('.'), { recursive: true });
    return project;
  }

  test('is adopted, and the files that the app does not write are never removed', () => {
    const project = released();
    for (const maxNodes of [2, 3]) {
      const { status, stderr } = project.synth('main.js', { a: maxNodes });
      expect(status).toBe(0);
      expect(stderr).toMatch(/^warning: \S+b\.tf\.json: is left over.*\n.*\n$/);
      expect(project.files()['a.tf.json']).toContain(`"max_size": ${maxNodes}`);
      expect(project.names()).toEqual(ALL_FILES);
    }
    expect(project.synth('main.js', { a: 1, b: 5 })).toMatchObject(QUIET);
    expect(project.synth('main.js', { a: 1 })).toMatchObject(REMOVED_B);
  });

  test.each([
    ['an app with emitPools false', REFERENCE],
    ['a test', TESTING],
  ])('is not taken over by %s', (_, options) => {
    const project = released();
    const before = project.files();
    expect(project.synth('other.js', { a: 9 }, options).status).toBe(0);
    expect(project.files()).toEqual(before);
    expect(project.synth('main.js', { a: 2, b: 2 })).toMatchObject(QUIET);
  });
});

describe.each([
  ['{\n<<<<<<< HEAD\n', ':2: could not be read, since it holds the marker of a merge conflict'],
  ['{\n"apps": [\n}', ':3: could not be read, since it is not valid JSON'],
  ['', ':1: could not be read, since it is not valid JSON'],
  ['null', ':1: could not be read, since it does not list files'],
  ['{"files":{"../outside":"x"}}', ':1: could not be read, since it does not list files'],
  ['{"apps":[{"files":{}},\n{"script":1}]}', ':2: could not be read, since it does not list files'],
  ['{"apps":[{"files":{},"alsoEmits":1}]}', ':1: could not be read, since it does not list files'],
])('the damaged ledger %j', (text, fault) => {
  function damaged() {
    const project = checkout();
    fs.writeFileSync(project.poolFile('.cdk8s-placement'), text);
    return project;
  }

  test('removes nothing, and stays to be mended', () => {
    const project = damaged();
    const { status, stderr } = project.synth('main.js', { a: 1, c: 1 });
    expect(status).toBe(0);
    expect(stderr).toContain(`.cdk8s-placement${fault}`);
    expect(stderr).toContain('b.tf.json: is left over');
    expect(project.names()).toEqual(['a.tf.json', 'b.tf.json', 'c.tf.json', 'pools.json']);
    expect(project.ledger()).toBe(text);
  });

  test('is named as the reason that a file cannot be replaced', () => {
    const project = damaged();
    const { status, stderr } = project.synth('main.js', { a: 2 });
    expect(status).toBe(1);
    expect(stderr).toContain(`.cdk8s-placement${fault}`);
    expect(stderr).not.toContain('delete');
    expect(project.files()).toEqual(synthesized.files());

    fs.writeFileSync(project.poolFile('.cdk8s-placement'), synthesized.ledger());
    expect(project.synth('main.js', { a: 2 })).toMatchObject(REMOVED_B);
  });
});

test('a ledger of a later format is refused', () => {
  const project = checkout();
  fs.writeFileSync(project.poolFile('.cdk8s-placement'), '{"formatVersion":3}');
  expect(project.synth('main.js', {}).stderr).toMatch(/has format 3.*\n.*fix: upgrade/);
  expect(project.files()).toEqual(synthesized.files());
});

test('in a Terraform module, only a file that is named like a pool file is called a leftover', () => {
  const project = newProject();
  for (const name of ['main.tf', 'user-data.sh', 'old.tf.json']) project.write(`infra/${name}`, '');
  const { stderr } = project.synth('main.js', BOTH, { cluster: { poolsOutdir: 'infra' } });
  expect(stderr.match(/^warning: \S+/gm)).toEqual(['warning: infra/old.tf.json:']);
});
