# Picked for any repository that no other profile fits. `.cozybot.yaml` merges over it.
layout: flux
clusterValuesSecret: ""
# The clusters' version is not known, and the newest refuses the fewest fields.
kubernetesVersion: 1.37.0

objects:
  - {apiVersion: v1, kind: Namespace, metadata: {name: default}}
  - {apiVersion: v1, kind: Namespace, metadata: {name: kube-system}}
  - {apiVersion: v1, kind: Namespace, metadata: {name: kube-public}}
  - {apiVersion: v1, kind: Namespace, metadata: {name: kube-node-lease}}
  - {apiVersion: v1, kind: Namespace, metadata: {name: flux-system}}

apis:
  - admissionregistration.k8s.io/v1/MutatingAdmissionPolicy
  - admissionregistration.k8s.io/v1/MutatingAdmissionPolicyBinding
  - fluxcd.controlplane.io/v1
  - helm.toolkit.fluxcd.io/v2
  - image.toolkit.fluxcd.io/v1
  - image.toolkit.fluxcd.io/v1beta2
  - kustomize.toolkit.fluxcd.io/v1
  - notification.toolkit.fluxcd.io/v1
  - notification.toolkit.fluxcd.io/v1beta3
  - source.extensions.fluxcd.io/v1beta1
  - source.toolkit.fluxcd.io/v1
  # A cloud or a distribution brings these, or a controller registers them with no CRD in its chart.
  - cdi.kubevirt.io/v1beta1
  - cilium.io/v2
  - cilium.io/v2alpha1
  - cloud.google.com/v1
  - crd.projectcalico.org/v1
  - helm.cattle.io/v1
  - kubevirt.io/v1
  - networking.gke.io/v1
  - route.openshift.io/v1
  - security.openshift.io/v1
  - vpcresources.k8s.aws/v1beta1

options:
  # An umbrella chart takes seconds to render, and each option renders it on both sides.
  budget: 4

manifest:
  # The layout itself finds a `dependsOn` that names nothing, since it knows what an unchecked source may hide.
  created: {HelmRelease: ["*"]}

review:
  # A Kustomization does not prune what another has taken over, so such a move is a race at worst.
  levels: {upgrade/object-moved: warning}

scheduling:
  pools:
    # Distributions disagree on the value of the role label, so it is left open.
    - name: control-plane
      taints: ["node-role.kubernetes.io/control-plane:NoSchedule"]
    - name: worker
      absentLabels: [node-role.kubernetes.io/control-plane, node-role.kubernetes.io/master]
