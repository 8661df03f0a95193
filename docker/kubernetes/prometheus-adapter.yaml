# Values for prometheus-adapter's Helm chart. They give the autoscaler each pod's questions in hand,
# over all its queues, as a mean of the last two minutes.
rules:
  custom:
    - seriesQuery: ergo_queue_depth{namespace!="",pod!=""}
      resources:
        overrides:
          namespace: {resource: namespace}
          pod: {resource: pod}
      metricsQuery: sum by (<<.GroupBy>>) (avg_over_time(<<.Series>>{<<.LabelMatchers>>}[2m]))
