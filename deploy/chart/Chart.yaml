apiVersion: v2
name: cozybot
description: The GitHub App that says before the merge whether a change would hang an install or break an upgrade.
version: 0.3.1
appVersion: 0.3.1
kubeVersion: ">=1.25.0-0"
