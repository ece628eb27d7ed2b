import { render } from '../support/pools';

const L4 = 'nvidia-l4';
const T4 = 'nvidia-tesla-t4';

const doubts = (target, machine, gpuType, gpus, overrides = {}) =>
  render(target, { instanceTypes: [machine], gpuType, gpus, overrides }).unsupported.join();

describe.each(['configConnector', 'terraformGke'])('%s', (target) => {
  test.each([
    ['g2-standard-4', 'nvidia-tesla-a100', 1, /"nvidia-tesla-a100".*takes nvidia-l4$/],
    ['g2-standard-4', L4, 4, /^4 of nvidia-l4, since g2-standard-4 takes 1:/],
    ['g2-standard-48', L4, 1, /takes 4:/],
    ['n1-standard-8', 'nvidia-tesla-T4', 1, /did you mean "nvidia-tesla-t4"/],
    ['n1-standard-8', L4, 1, /takes nvidia-tesla-t4, /],
    ['n1-standard-8', T4, 3, /takes 1, 2 or 4:/],
    ['g2-standard-48', L4, 4, /^$/],
    ['g2-standard-4', 'nvidia-l4-vws', 1, /^$/],
    ['n1-standard-8', T4, 2, /^$/],
    ['g9-standard-4', 'nvidia-next', 3, /^$/],
  ])('%s with %s x %d gets %s', (machine, gpuType, gpus, expected) => {
    expect(doubts(target, machine, gpuType, gpus)).toMatch(expected);
  });

  test('a node offers more GPUs than it has only if they are shared', () => {
    const isTerraform = target === 'terraformGke';
    const restated = (fields) => {
      const entries = [{ type: L4, count: 1, ...fields }];
      const overrides = isTerraform
        ? { node_config: { guest_accelerator: entries } }
        : { spec: { nodeConfig: { guestAccelerator: entries } } };
      return doubts(target, 'g2-standard-4', L4, 4, overrides);
    };
    expect(restated({ [isTerraform ? 'gpu_sharing_config' : 'gpuSharingConfig']: {} })).toBe('');
    expect(restated({})).toMatch(/has 1 and does not share them/);
  });
});
