apiVersion: apps/v1
kind: Deployment
metadata:
  name: ergo
spec:
  template:
    spec:
      containers:
        - name: ergo
          envFrom:
            - configMapRef: {name: ergo-graphs}
            # With no ERGO_API_KEY from here, ergo starts only if ERGO_PUBLIC is 1.
            - secretRef: {name: ergo-key, optional: true}
          volumeMounts: [{name: graphs, mountPath: /graphs, readOnly: true}]
      volumes:
        - name: graphs
          persistentVolumeClaim: {claimName: ergo-graphs, readOnly: true}
