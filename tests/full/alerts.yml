# For `promtool test rules`: no alert fires in health, and each has a case in which it does.
rule_files: [../../docker/prometheus/alerts.yml]
evaluation_interval: 1m

tests:
  - name: healthy
    interval: 1m
    input_series:
      - &a {series: 'ergo_ready{instance="a"}', values: 1x30}
      - {series: 'ergo_ready{instance="b"}', values: 1x20 0 0 1x10} # A restart.
      - &answered {series: 'ergo_requests_total{route="/v1/analyze",status="200"}', values: 0+900x30}
      - {series: 'ergo_requests_total{route="/v1/analyze",status="422"}', values: 0+900x30}
      - {series: 'ergo_requests_total{route="/health/ready",status="503"}', values: 0+900x30}
      - {series: 'ergo_queue_depth{instance="a",queue="policy"}', values: 3x30}
      - &limit {series: 'ergo_queue_limit{instance="a",queue="policy"}', values: 128x30}
    promql_expr_test:
      - {expr: &firing 'count by (alertname) (ALERTS{alertstate="firing"})', eval_time: 23m}

  - name: no replica is left
    interval: 1m
    input_series: [{series: 'ergo_ready{instance="a"}', values: 1x10 stale}]
    promql_expr_test:
      - {expr: *firing, eval_time: 13m, exp_samples: [{labels: '{alertname="ErgoDown"}', value: 1}]}

  - name: one replica has gone
    interval: 1m
    input_series: [*a, {series: 'ergo_ready{instance="b"}', values: 1x20 stale}]
    promql_expr_test:
      - expr: *firing
        eval_time: 27m
        exp_samples: [{labels: '{alertname="ErgoLostReplicas"}', value: 1}]

  - name: requests time out
    interval: 1m
    input_series:
      - *a
      - *answered
      - {series: 'ergo_requests_total{route="/v1/analyze",status="504"}', values: 0+100x30}
    alert_rule_test:
      - alertname: ErgoFailing
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: 10% of requests fail or run out of time.}

  - name: requests are refused
    interval: 1m
    input_series:
      - *a
      - *answered
      - {series: 'ergo_requests_total{route="/v1/analyze",status="429"}', values: 0+100x30}
    promql_expr_test:
      - expr: *firing
        eval_time: 10m
        exp_samples: [{labels: '{alertname="ErgoRefusing"}', value: 1}]

  - name: a queue is nearly full
    interval: 1m
    input_series: [*a, *limit, {series: 'ergo_queue_depth{instance="a",queue="policy"}', values: 120x30}]
    promql_expr_test:
      - expr: *firing
        eval_time: 10m
        exp_samples: [{labels: '{alertname="ErgoQueueFilling"}', value: 1}]

  - name: questions wait long
    interval: 1m
    input_series:
      - *a
      - {series: 'ergo_queue_duration_seconds_bucket{queue="policy",le="10"}', values: 0+80x30}
      - {series: 'ergo_queue_duration_seconds_bucket{queue="policy",le="30"}', values: 0+100x30}
      - {series: 'ergo_queue_duration_seconds_bucket{queue="policy",le="+Inf"}', values: 0+100x30}
    promql_expr_test:
      - expr: *firing
        eval_time: 10m
        exp_samples: [{labels: '{alertname="ErgoSlowQueue"}', value: 1}]
