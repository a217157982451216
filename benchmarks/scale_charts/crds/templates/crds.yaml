{{- range list "Claim" "Pool" "Backup" }}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: {{ lower . }}s.$NAME.acme.example
spec:
  group: $NAME.acme.example
  scope: Namespaced
  names:
    kind: {{ . }}
    plural: {{ lower . }}s
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            required: [owner]
            properties:
              owner: {type: string}
              size: {type: integer, minimum: 1}
              {{- range until 100 }}
              setting{{ . }}:
                type: string
                description: One of the many settings that make a real definition long to read and to parse.
              {{- end }}
{{- end }}
