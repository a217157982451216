scheduling:
  pools:
    # Talos.
    - name: control-plane
      exceptPresets: ["*hosted*", "*generic*"]
      labels: {kubernetes.io/os: linux, node-role.kubernetes.io/control-plane: ""}
      absentLabels: [node-role.kubernetes.io/master]
      taints: ["node-role.kubernetes.io/control-plane:NoSchedule"]
    # k3s and RKE2 give the label a value.
    - name: control-plane
      presets: ["*generic*"]
      exceptPresets: ["*hosted*"]
      labels: {kubernetes.io/os: linux, node-role.kubernetes.io/control-plane: "true"}
      taints: ["node-role.kubernetes.io/control-plane:NoSchedule"]
    - name: worker
      labels: {kubernetes.io/os: linux}
      absentLabels: [node-role.kubernetes.io/control-plane, node-role.kubernetes.io/master]

  networkPlugins:
    packages/system/cilium:
      workloads: [cilium, cilium-operator]
      taints: ["node.cilium.io/agent-not-ready:NoSchedule"]
    packages/system/kubeovn:
      workloads: [kube-ovn-cni, kube-ovn-controller, ovn-central, ovs-ovn]
