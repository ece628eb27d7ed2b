import { PoolSpec } from './pool-spec';
import { labelWords, taintWords } from './spelling';
import { shellWord } from '../model/text';

/**
 * The part that is the same for every pool. A mark is a label `key=value` or a taint
 * `key=value:Effect`, and its slot is the mark without the value. Only a taint has a colon, and no
 * mark has a space.
 */
const BODY = `fail() { echo "$pool: $1" >&2; exit 1; }
has() { case " $1 " in *" $2 "*) return 0 ;; *) return 1 ;; esac; }
slot() { case $1 in *:*) echo "\${1%%[=:]*}:\${1##*:}" ;; *) echo "\${1%%=*}" ;; esac; }
slots() { for each in $1; do printf '%s ' "$(slot "$each")"; done; }
change() { case $2 in *:*) kubectl taint node "$1" --overwrite -- "$2" ;; *) kubectl label node "$1" --overwrite -- "$2" ;; esac; }

# Sets $present to a node's marks, and $added to the slots that this script filled.
inspect() {
  state=$(kubectl get node "$1" -o go-template="
    {{- range \\$k, \\$v := .metadata.labels}}{{\\$k}}={{\\$v}} {{end}}
    {{- range .spec.taints}}{{.key}}{{with .value}}={{.}}{{end}}:{{.effect}} {{end}}|
    {{- range \\$k, \\$v := .metadata.annotations}}{{if eq \\$k \\"$record\\"}}{{\\$v}}{{end}}{{end}}")
  present=\${state%%|*}
  added=\${state#*|}
  filled=$(slots "$present")
}

remember() {
  if [ "$2" = "$added" ]; then return; fi
  if [ -n "$2" ]; then kubectl annotate node "$1" --overwrite "$record=$2"; else kubectl annotate node "$1" "$record-"; fi >/dev/null
  added=$2
}

case "$#:\${1-}" in
  0:) ;;
  1:undo) marks='' ;;
  *) echo "usage: sh $0 [undo]" >&2; exit 2 ;;
esac

if [ -n "$selector" ]; then
  nodes=$(kubectl get nodes -l "$selector" -o 'jsonpath={.items[*].metadata.name}')
  [ -n "$nodes" ] || fail "no node has the labels $selector"
fi

# Look at every node before changing any.
for node in $nodes; do
  inspect "$node"
  for mark in $marks; do
    name=$(slot "$mark")
    if has "$filled" "$name" && ! has "$present" "$mark" && ! has "$added" "$name"; then
      fail "$node already has $name with another value than $mark. Nothing was changed: remove it, or leave the node out of the pool."
    fi
  done
done

wanted=$(slots "$marks")
for node in $nodes; do
  inspect "$node"
  ours=$added
  for name in $wanted; do
    has "$filled $ours" "$name" || ours="\${ours:+$ours }$name"
  done
  remember "$node" "$ours"
  for mark in $marks; do
    has "$present" "$mark" || change "$node" "$mark"
  done
  # Labels go before taints, so that the pool's pods stop coming before other pods may.
  kept=''
  for name in $ours; do
    if has "$wanted" "$name"; then kept="\${kept:+$kept }$name"; fi
  done
  for mark in $present; do
    name=$(slot "$mark")
    if has "$ours" "$name" && ! has "$wanted $(slots "$(echo "$selector" | tr , ' ')")" "$name"; then change "$node" "$name-"; fi
  done
  remember "$node" "$kept"
done
`;

/**
 * A POSIX script that gives existing nodes the pool's taints and labels, and notes on each node
 * what it added.
 */
export function kubectlScript(
  pool: PoolSpec,
  nodes: string[],
  selector: Record<string, string>,
): string {
  const variables = {
    pool: pool.name,
    nodes: nodes.join(' '),
    selector: labelWords(selector).join(','),
    // Taints come first, so that a node keeps other pods out before it draws the pool's own.
    marks: [...taintWords(pool.taints), ...labelWords(pool.labels)].join(' '),
    record: `added.cdk8s-placement.io/${pool.name}`,
  };
  return [
    '#!/bin/sh',
    "# Taints and labels one pool's nodes, in kubectl's current context. It is safe to run again.",
    '# With the argument "undo" it removes what it added, and nothing else.',
    'set -euf',
    '',
    ...Object.entries(variables).map(([name, value]) => `${name}=${quoted(value)}`),
    '',
    BODY,
  ].join('\n');
}

/** A bare word is quoted too, since shellcheck warns of one that is named like a command. */
function quoted(value: string): string {
  return /^[\w-]+$/.test(value) ? `'${value}'` : shellWord(value);
}
