/**
 * Kinds that have no row but are known to run pods, each with the mappings that take a pod's
 * fields. Most objects leave those fields out, so nothing in them would show it.
 */
export const POD_MAPPINGS: ReadonlyMap<string, readonly string[]> = new Map(
  Object.entries({
    'apm.k8s.elastic.co/ApmServer': ['spec.podTemplate.spec'],
    'argoproj.io/ClusterWorkflowTemplate': ['spec'],
    'argoproj.io/CronWorkflow': ['spec.workflowSpec'],
    'argoproj.io/EventSource': ['spec.template'],
    'argoproj.io/Sensor': ['spec.template'],
    'argoproj.io/WorkflowTemplate': ['spec'],
    'grafana.integreatly.org/Grafana': ['spec.deployment.spec.template.spec'],
    'kafka.strimzi.io/KafkaBridge': ['spec.template.pod'],
    'kafka.strimzi.io/KafkaMirrorMaker2': ['spec.template.pod'],
    'kibana.k8s.elastic.co/Kibana': ['spec.podTemplate.spec'],
    'logstash.k8s.elastic.co/Logstash': ['spec.podTemplate.spec'],
    'monitoring.coreos.com/PrometheusAgent': ['spec'],
    'operator.victoriametrics.com/VMAlert': ['spec'],
    'operator.victoriametrics.com/VMAlertmanager': ['spec'],
    'operator.victoriametrics.com/VMAuth': ['spec'],
    'operator.victoriametrics.com/VMSingle': ['spec'],
    'postgres-operator.crunchydata.com/PostgresCluster': ['spec.instances.*'],
    'sparkoperator.k8s.io/ScheduledSparkApplication': [
      'spec.template.driver',
      'spec.template.executor',
    ],
  }),
);
