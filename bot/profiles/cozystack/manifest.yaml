manifest:
  created:
    Service:
      - default/kubernetes
      # KubeVirt's operator does not name these after its resource.
      - cozy-kubevirt/virt-api
      - cozy-kubevirt/virt-exportproxy
    # A tenant's modules, each behind a switch of that tenant.
    HelmRelease:
      - tenant-*/etcd
      - tenant-*/gateway
      - tenant-*/ingress
      - tenant-*/monitoring
      - tenant-*/seaweedfs
  passiveGroups:
    - autoscaling.k8s.io
    - cert-manager.io
    - cilium.io
    - cozystack.io
    - helm.toolkit.fluxcd.io
    - objectstorage.k8s.io
  crdFiles:
    - internal/crdinstall/manifests/cozystack.io_packages.yaml
    - internal/crdinstall/manifests/cozystack.io_packagesources.yaml
  fluxFile: internal/fluxinstall/manifests/fluxcd.yaml
  ownRepositories: [cozystack-apps, cozystack-extra, cozystack-system]
