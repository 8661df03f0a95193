apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: ergo
  labels: {app.kubernetes.io/name: ergo}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: ergo}
