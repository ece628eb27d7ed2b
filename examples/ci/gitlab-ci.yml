# Add to .gitlab-ci.yml. KUBECONFIG is a variable of type File, which holds a kubeconfig with the role in docs/rbac.yaml.
placement:
  image: node:22-trixie
  variables:
    # If this repository owns pools, the path of its committed file, such as dist-pools/prod/pools.json.
    POOLS_FILE: ''
  before_script:
    - apt-get update && apt-get install -y kubectl
    - npm ci
  script:
    - npx cdk8s synth --no-check-upgrade
    - npx cdk8s-placement where -f dist -f dist-pools --live -o html > placement.html
    - npx cdk8s-placement check -f dist -f dist-pools --live -o sarif > placement.sarif || [ $? = 1 ]
    - npx cdk8s-placement check -f dist -f dist-pools --live
    - |
      if [ -n "$POOLS_FILE" ]; then
        git fetch --quiet origin "$CI_DEFAULT_BRANCH"
        git show "FETCH_HEAD:$POOLS_FILE" > base-pools.json
        npx cdk8s-placement check -f dist -f dist-pools --live --base base-pools.json
      fi
  artifacts:
    when: always
    expose_as: placement map
    paths:
      - placement.html
      - placement.sarif
