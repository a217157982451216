# Sound objects, of which the test against the API server breaks one field at a time.
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, labels: {tier: web}, annotations: {note: text}, finalizers: [acme.example/keep]}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  strategy: {rollingUpdate: {maxSurge: 25%}}
  template:
    metadata: {labels: {app: web}}
    spec:
      hostNetwork: false
      imagePullSecrets: [{name: pull}]
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: Exists}]}]
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - {topologyKey: zone, labelSelector: {matchExpressions: [{key: app, operator: Exists}]}}
      containers:
      - name: main
        image: web
        args: [serve]
        ports: [{containerPort: 80}]
        env:
        - {name: A, valueFrom: {secretKeyRef: {name: a, key: a}}}
        - {name: B, valueFrom: {configMapKeyRef: {name: b, key: b}}}
        resources: {limits: {memory: 1Gi}}
        readinessProbe: {httpGet: {port: 80, httpHeaders: [{name: Host, value: web}]}}
        volumeMounts: [{name: files, mountPath: /files}]
      volumes: [{name: files, configMap: {name: files, items: [{key: a, path: a}]}}]
status: {replicas: 1}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: store}
spec:
  serviceName: store
  selector: {matchLabels: {app: store}}
  template:
    metadata: {labels: {app: store}}
    spec: {containers: [{name: main, image: store, volumeMounts: [{name: data, mountPath: /data}]}]}
  volumeClaimTemplates:
  - metadata: {name: data}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  selector: {matchLabels: {app: agent}}
  template: {metadata: {labels: {app: agent}}, spec: {containers: [{name: main, image: agent}]}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: sweep}
spec:
  schedule: "@daily"
  jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: sweep}]}}}}
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec: {clusterIP: None, ports: [{name: http, port: 80, targetPort: http}]}
---
apiVersion: v1
kind: Secret
metadata: {name: keys}
data: {one: YQ==}
stringData: {two: b}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: web}
spec:
  rules: [{http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}]}}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: "acme:reader"}
rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: reader}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}
subjects: [{kind: ServiceAccount, name: web}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: guard}
webhooks:
- name: guard.acme.example
  admissionReviewVersions: [v1]
  sideEffects: None
  clientConfig: {service: {name: guard, namespace: default}}
---
apiVersion: validation.acme.example/v1
kind: Widget
metadata: {name: widget, labels: {tier: web}}
spec:
  size: 3
  ratio: 0.5
  mode: fast
  host: web
  enabled: true
  port: http
  maybe: text
  tags: [a]
  args: [a]
  limits: {cpu: 1}
  ports: [{port: 80, protocol: TCP}]
  source: {git: url}
  free: {anything: [1], known: {count: 1}}
  bare: {}
  any: 1
  open: {key: 1}
  embedded: {apiVersion: v1, kind: Thing, metadata: {name: thing}, data: 1}
  typed: {apiVersion: v1, kind: Thing, metadata: {name: thing}, data: 1}
status: {phase: Ready}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.validation.acme.example}
spec:
  group: validation.acme.example
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        required: [spec]
        properties:
          status: {type: object, required: [phase], properties: {phase: {type: string, enum: [Ready]}}}
          spec:
            type: object
            required: [size, mode]
            properties:
              size: {type: integer, minimum: 1, maximum: 7, exclusiveMaximum: true}
              ratio: {type: number, maximum: 1}
              mode: {type: string, enum: [fast, slow], default: slow}
              host: {type: string, pattern: '^[[:lower:]]*$', minLength: 1, maxLength: 3}
              enabled: {type: boolean}
              port: {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}]}
              maybe: {type: string, nullable: true}
              tags: {type: array, items: {type: string}, x-kubernetes-list-type: set}
              args: {type: array, items: {type: string}, minItems: 1, maxItems: 1}
              limits: {type: object, additionalProperties: {type: integer}, maxProperties: 1}
              ports:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [port, protocol]
                items:
                  type: object
                  required: [port]
                  properties: {port: {type: integer}, protocol: {type: string, default: TCP}}
              source:
                type: object
                properties: {git: {type: string}, extra: {type: string}}
                oneOf: [{required: [git]}, {required: [extra]}]
              free:
                type: object
                x-kubernetes-preserve-unknown-fields: true
                properties: {known: {type: object, properties: {count: {type: integer}}}}
              bare: {type: object}
              any: {x-kubernetes-preserve-unknown-fields: true}
              open: {type: object, additionalProperties: true}
              embedded: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
              typed: {type: object, x-kubernetes-embedded-resource: true, properties: {data: {type: integer}}}
