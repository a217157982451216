# Picked for any repository that has this root chart. `.cozybot.yaml` merges over it.
rootChart: packages/core/platform
rootRelease: cozystack-platform
rootNamespace: cozy-system
packagesFolder: packages
clusterValuesSecret: cozystack-values
watchedFiles: [go.mod]
kubernetesVersion: 1.34.0

objects:
  - {apiVersion: v1, kind: Namespace, metadata: {name: default}}
  - {apiVersion: v1, kind: Namespace, metadata: {name: kube-system}}
  - {apiVersion: v1, kind: Namespace, metadata: {name: kube-public}}
  - {apiVersion: v1, kind: Namespace, metadata: {name: kube-node-lease}}
  - {apiVersion: v1, kind: Namespace, metadata: {name: cozy-system, labels: {cozystack.io/system: "true"}}}
  - {apiVersion: v1, kind: Namespace, metadata: {name: cozy-fluxcd}}
  - apiVersion: v1
    kind: ConfigMap
    metadata: {name: kube-root-ca.crt, namespace: kube-system}
    data: {ca.crt: simulated}
  - apiVersion: v1
    kind: Node
    metadata:
      name: control-plane
      labels: {node-role.kubernetes.io/control-plane: ""}
    status:
      addresses: [{type: InternalIP, address: 192.0.2.1}]
  - apiVersion: v1
    kind: Node
    metadata:
      name: k3s-control-plane
      labels: {node-role.kubernetes.io/control-plane: "true"}
    status:
      addresses: [{type: InternalIP, address: 192.0.2.2}]
  # The object storage controller writes these for the Harbor and Bucket instances.
  - apiVersion: v1
    kind: Secret
    metadata: {name: harbor-example-registry-bucket, namespace: tenant-root}
    stringData: &bucket
      BucketInfo: >-
        {"spec": {"bucketName": "simulated", "secretS3":
        {"endpoint": "https://s3.invalid", "region": "simulated", "accessKeyID": "id", "accessSecretKey": "key"}}}
  - apiVersion: v1
    kind: Secret
    metadata: {name: bucket-example, namespace: tenant-root}
    stringData: *bucket
  - apiVersion: source.toolkit.fluxcd.io/v1
    kind: OCIRepository
    metadata: {name: cozystack-platform, namespace: cozy-system}
    spec: {interval: 5m, url: "oci://registry.invalid/packages"}

apis:
  - cozystack.io/v1alpha1/Package
  - cozystack.io/v1alpha1/PackageSource
  - helm.toolkit.fluxcd.io/v2
  - kustomize.toolkit.fluxcd.io/v1
  - notification.toolkit.fluxcd.io/v1
  - notification.toolkit.fluxcd.io/v1beta3
  - source.extensions.fluxcd.io/v1beta1
  - source.toolkit.fluxcd.io/v1

runtimeApis:
  packages/system/cilium: [cilium.io/v2, cilium.io/v2alpha1]
  packages/system/kubevirt:
    - kubevirt.io/v1
    - instancetype.kubevirt.io/v1beta1
    - clone.kubevirt.io/v1beta1
    - export.kubevirt.io/v1beta1
    - migrations.kubevirt.io/v1alpha1
    - pool.kubevirt.io/v1alpha1
    - snapshot.kubevirt.io/v1beta1
  packages/system/kubevirt-cdi: [cdi.kubevirt.io/v1beta1]
  packages/system/capi-providers-core:
    - cluster.x-k8s.io/v1beta1
    - cluster.x-k8s.io/v1beta2
    - addons.cluster.x-k8s.io/v1beta1
  packages/system/capi-providers-bootstrap:
    - bootstrap.cluster.x-k8s.io/v1beta1
    - bootstrap.cluster.x-k8s.io/v1alpha3
  packages/system/capi-providers-cpprovider: [controlplane.cluster.x-k8s.io/v1alpha1]
  packages/system/capi-providers-infraprovider: [infrastructure.cluster.x-k8s.io/v1alpha1]

migrations:
  folders: [packages/core/platform/images/migrations/migrations, scripts/migrations]
  targetKey: migrations.targetVersion
  configMap: cozystack-version
  stampFunctions: [stamp_cozystack_version, render_cozystack_version_manifest]

bundles:
  configMap: cozystack
  nameKey: bundle-name
  enableKey: bundle-enable
  settings:
    root-host: example.org
    api-server-endpoint: https://api.example.org:443
    ipv4-pod-cidr: 10.244.0.0/16
    ipv4-pod-gateway: 10.244.0.1
    ipv4-svc-cidr: 10.96.0.0/16
    ipv4-join-cidr: 100.64.0.0/16

applications:
  namespace: tenant-root
  tenantValues:
    _namespace:
      host: example.org
      etcd: tenant-root
      ingress: tenant-root
      monitoring: tenant-root
      seaweedfs: tenant-root
  label: apps.cozystack.io/application.kind
  names:
    KubernetesNodes: example-pool
  values:
    KubernetesNodes: {cluster: example}

options:
  enableKey: bundles.enabledPackages
  bundlesKey: bundles
  clusterSwitches:
    oidc-enabled: authentication.oidc.enabled
    gateway-enabled: gateway.enabled
