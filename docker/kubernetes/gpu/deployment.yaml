apiVersion: apps/v1
kind: Deployment
metadata:
  name: ergo
spec:
  strategy: # There may be no spare GPU for an extra pod.
    rollingUpdate: {maxUnavailable: 1, maxSurge: 0}
  template:
    spec:
      tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]
      containers:
        - name: ergo
          resources:
            requests: {cpu: "4", memory: 6Gi}
            limits: {cpu: "4", memory: 6Gi, nvidia.com/gpu: 1}
          volumeMounts: [{name: tmp, mountPath: /tmp}]
      volumes: [{name: tmp, emptyDir: {}}]
