# Copy this folder, and give your own image and graphs. Make the key first:
#   kubectl create secret generic ergo-key --from-literal ERGO_API_KEY="$(openssl rand -hex 32)"
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../base] # Or ../gpu.
components: [../graphs]
images: [{name: ergo, newName: registry.example.com/ergo}]
configMapGenerator: # Its name changes with its content, so an edit here replaces the pods.
  - name: ergo-graphs
    literals: [ERGO_GRAPH=staff=/graphs/staff.tsv;books=/graphs/books.ttl]
