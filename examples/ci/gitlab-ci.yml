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

# COMMENT_TOKEN is a masked variable, which holds an access token with the api scope.
capacity:
  image: node:22-trixie
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  before_script:
    - git fetch --quiet origin "$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
    - git worktree add --force --detach .base FETCH_HEAD
    - npm ci && npm ci --prefix .base
  script:
    - npx cdk8s synth --no-check-upgrade
    - (cd .base && npx cdk8s synth --no-check-upgrade)
    - if [ -f prices.csv ]; then set -- --prices prices.csv; fi
    - npx cdk8s-placement capacity -f dist -f dist-pools --base .base/dist --base .base/dist-pools "$@" -o markdown > capacity.md
  after_script:
    - >-
      [ ! -s capacity.md ] || curl --fail --silent --show-error --output /dev/null
      --header "PRIVATE-TOKEN: $COMMENT_TOKEN" --data-urlencode body@capacity.md
      "$CI_API_V4_URL/projects/$CI_MERGE_REQUEST_PROJECT_ID/merge_requests/$CI_MERGE_REQUEST_IID/notes"
