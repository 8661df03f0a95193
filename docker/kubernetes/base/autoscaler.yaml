# The metric comes from prometheus-adapter, with the rule in ../prometheus-adapter.yaml.
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: ergo
  labels: {app.kubernetes.io/name: ergo}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: ergo}
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - type: Pods
      pods:
        metric: {name: ergo_queue_depth}
        # One question is running and three wait: about a second of multiple choice on two cores.
        target: {type: AverageValue, averageValue: "4"}
  behavior:
    scaleUp: # A full queue is 32 times the target, which is no reason for 32 times the pods.
      policies: [{type: Percent, value: 100, periodSeconds: 60}]
