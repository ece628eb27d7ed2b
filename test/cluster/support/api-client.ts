import * as https from 'node:https';

const CLUSTER_SCOPED =
  /^(Node|Namespace|PersistentVolume|RuntimeClass|StorageClass|CSINode|PriorityClass|DeviceClass|ResourceSlice|CustomResourceDefinition|Cluster.*|Validating.*)$/;

/** The URL of the collection that an object belongs in. */
export function collectionOf({ apiVersion, kind, metadata }) {
  const plural = kind.toLowerCase().replace(/s$/, 'se').replace(/y$/, 'ie') + 's';
  const namespace = CLUSTER_SCOPED.test(kind)
    ? ''
    : `/namespaces/${metadata?.namespace ?? 'default'}`;
  return `${apiVersion === 'v1' ? '/api' : '/apis'}/${apiVersion}${namespace}/${plural}`;
}

/**
 * Talks to an API server on loopback. A refusal rejects with the server's `message` and `status`.
 */
export class ApiClient {
  private readonly agent;

  constructor(
    private readonly port,
    private readonly token,
    ca,
  ) {
    this.agent = new https.Agent({ keepAlive: true, ca });
  }

  public request(method, path, body = undefined, extraHeaders = {}): Promise<any> {
    const type = method === 'PATCH' ? 'application/merge-patch+json' : 'application/json';
    const headers = {
      authorization: `Bearer ${this.token}`,
      'content-type': type,
      ...extraHeaders,
    };
    return new Promise((resolve, reject) => {
      const request = https.request(
        { host: '127.0.0.1', port: this.port, agent: this.agent, method, path, headers },
        (response) => {
          const chunks = [];
          response
            .on('error', reject)
            .on('data', (chunk) => chunks.push(chunk))
            .on('end', () => {
              const text = Buffer.concat(chunks).toString();
              const content = text.startsWith('{') ? JSON.parse(text) : text;
              if (response.statusCode < 300) {
                resolve(content);
              } else {
                reject(
                  Object.assign(new Error(content.message ?? text), {
                    status: response.statusCode,
                  }),
                );
              }
            });
        },
      );
      request.on('error', reject).end(body && JSON.stringify(body));
    });
  }

  public create(object) {
    return this.request('POST', collectionOf(object), object);
  }

  /**
   * Resolves to the stored form, or to `{ refused: message }` when validation or admission says no.
   */
  public dryRun(object) {
    return this.request(
      'POST',
      `${collectionOf(object)}?dryRun=All&fieldValidation=Strict`,
      object,
    ).catch((error) => {
      if (![400, 403, 422].includes(error.status)) throw error;
      return { refused: error.message };
    });
  }

  /** The items of a collection, each with its `kind` and `apiVersion`. */
  public async list(path) {
    const { items, kind, apiVersion } = await this.request('GET', path);
    return items.map((item) => ({ apiVersion, kind: kind.replace(/List$/, ''), ...item }));
  }

  public close() {
    this.agent.destroy();
  }
}
