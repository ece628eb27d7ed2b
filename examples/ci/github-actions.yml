# Save as .github/workflows/placement.yml. The secret KUBECONFIG_READ_ONLY holds a kubeconfig with the role in docs/rbac.yaml.
name: placement
on: [pull_request]
permissions:
  contents: read
  security-events: write
jobs:
  placement:
    runs-on: ubuntu-latest
    env:
      # If this repository owns pools, the path of its committed file, such as dist-pools/prod/pools.json.
      POOLS_FILE: ''
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm ci
      - name: Synthesize
        id: synth
        run: npx cdk8s synth --no-check-upgrade
      - name: Connect to the cluster
        env:
          CONTENT: ${{ secrets.KUBECONFIG_READ_ONLY }}
        run: |
          printf '%s\n' "$CONTENT" > "$RUNNER_TEMP/kubeconfig"
          echo "KUBECONFIG=$RUNNER_TEMP/kubeconfig" >> "$GITHUB_ENV"
      - name: Draw the map
        run: npx cdk8s-placement where -f dist -f dist-pools --live -o html > placement.html
      - name: Check against the live nodes
        run: |
          npx cdk8s-placement check -f dist -f dist-pools --live -o sarif > placement.sarif || [ $? = 1 ]
          npx cdk8s-placement check -f dist -f dist-pools --live
      - name: Check what a change of pools would strand
        run: |
          if [ -n "$POOLS_FILE" ]; then
            git show "origin/$GITHUB_BASE_REF:$POOLS_FILE" > base-pools.json
            npx cdk8s-placement check -f dist -f dist-pools --live --base base-pools.json
          fi
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() && hashFiles('placement.sarif') != '' }}
        with:
          sarif_file: placement.sarif
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() && steps.synth.outcome == 'success' }}
        with:
          name: placement-map
          path: placement.html
  capacity:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.base_ref }}
          path: .base
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm ci && npm ci --prefix .base
      - name: Compare with the target branch
        run: |
          npx cdk8s synth --no-check-upgrade
          (cd .base && npx cdk8s synth --no-check-upgrade)
          if [ -f prices.csv ]; then set -- --prices prices.csv; fi
          npx cdk8s-placement capacity -f dist -f dist-pools --base .base/dist --base .base/dist-pools "$@" -o markdown > capacity.md
      - name: Post it
        # A pull request from a fork may not comment.
        if: ${{ !cancelled() && hashFiles('capacity.md') != '' && !github.event.pull_request.head.repo.fork }}
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.number }}
        run: gh pr comment "$NUMBER" --body-file capacity.md --edit-last --create-if-none
