"""The model of a platform and the rules that judge it. Pure: no git, Helm, files, network or clock."""
