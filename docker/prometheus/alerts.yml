# A replica that has gone is no longer a target, so these count the ready ones and never read `up`.
groups:
  - name: ergo
    rules:
      - alert: ErgoDown
        expr: absent(ergo_ready == 1)
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: No replica is ready.

      - alert: ErgoLostReplicas
        expr: sum(ergo_ready) < sum(ergo_ready offset 15m)
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Fewer replicas are ready than before, {{ $value }} now. Ignore it after scaling in.

      - alert: ErgoFailing
        expr: >-
          sum(rate(ergo_requests_total{route=~"/v1/.*", status=~"500|504"}[5m]))
          / sum(rate(ergo_requests_total{route=~"/v1/.*"}[5m])) > 0.01
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value | humanizePercentage }} of requests fail or run out of time."

      - alert: ErgoRefusing
        expr: >-
          sum(rate(ergo_requests_total{route=~"/v1/.*", status="429"}[5m]))
          / sum(rate(ergo_requests_total{route=~"/v1/.*"}[5m])) > 0.05
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of requests find a queue full. Add replicas."

      - alert: ErgoQueueFilling
        expr: avg_over_time(ergo_queue_depth[2m]) / ergo_queue_limit > 0.75
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The queue {{ $labels.queue }} of {{ $labels.instance }} is nearly full.

      - alert: ErgoSlowQueue
        expr: >-
          histogram_quantile(0.95, sum by (queue, le) (rate(ergo_queue_duration_seconds_bucket[5m])))
          > 10
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: One question in twenty waits over 10 seconds in the queue {{ $labels.queue }}.
