# Mounts the claim "ergo-graphs", which you make and fill, at /graphs. ../example shows its use.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches: [{path: deployment.yaml}]
