apiVersion: apps/v1
kind: Deployment
metadata:
  name: ergo
spec:
  template:
    spec:
      containers:
        - name: ergo
          envFrom: [{configMapRef: {name: ergo-graphs}}]
          volumeMounts: [{name: graphs, mountPath: /graphs, readOnly: true}]
      volumes:
        - name: graphs
          persistentVolumeClaim: {claimName: ergo-graphs, readOnly: true}
