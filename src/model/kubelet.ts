import { Resources } from './resources';

/** What a kubelet's configuration keeps from pods. What is absent is left to the platform. */
export interface KubeletSettings {
  readonly podsPerCore?: number;
  /** It replaces the platform's reservation of each resource that it names. */
  readonly kubeReserved?: Resources;
  readonly systemReserved?: Resources;
  /** Such as `{ 'memory.available': '5%' }`. */
  readonly evictionHard?: Readonly<Record<string, string>>;
}
