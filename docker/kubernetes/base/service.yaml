apiVersion: v1
kind: Service
metadata:
  name: ergo
  labels: {app.kubernetes.io/name: ergo}
spec:
  selector: {app.kubernetes.io/name: ergo}
  ports: [{name: http, port: 80, targetPort: http}]
