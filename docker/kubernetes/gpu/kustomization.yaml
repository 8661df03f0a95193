apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../base]
images: [{name: ergo, newTag: cuda}]
patches:
  - path: deployment.yaml
  - target: {kind: HorizontalPodAutoscaler}
    # A GPU answers a whole batch at once, so a deeper queue is no longer a wait.
    patch: |
      - {op: replace, path: /spec/metrics/0/pods/target/averageValue, value: "64"}
