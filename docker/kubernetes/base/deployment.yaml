apiVersion: apps/v1
kind: Deployment
metadata:
  name: ergo
  labels: {app.kubernetes.io/name: ergo}
spec:
  # No `replicas`: each apply would undo the autoscaler's choice.
  selector:
    matchLabels: {app.kubernetes.io/name: ergo}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  template:
    metadata:
      labels: {app.kubernetes.io/name: ergo}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "8080"}
    spec:
      enableServiceLinks: false # They would set ERGO_PORT and others like it.
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 40 # Past the shutdown delay and the drain together.
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: ergo}
      containers:
        - name: ergo
          image: ergo:cpu
          ports: [{name: http, containerPort: 8080}]
          env:
            # A pod is told to stop before the Service stops sending to it.
            - {name: ERGO_SHUTDOWN_DELAY, value: "10"}
            - {name: ERGO_DRAIN_TIMEOUT, value: "25"}
            # Prometheus, and so the autoscaler, needs no key.
            - {name: ERGO_PUBLIC_METRICS, value: "1"}
          resources:
            # ergo starts as many threads as the limit has cores.
            requests: {cpu: "2", memory: 2Gi}
            limits: {cpu: "2", memory: 2Gi}
          startupProbe: # Ten minutes, for a large graph.
            httpGet: {path: /health/ready, port: http}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 300
          livenessProbe:
            httpGet: {path: /health/live, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /health/ready, port: http}
            periodSeconds: 3
            timeoutSeconds: 3
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
