# The GitHub App's manifest. docs/server.md gives the reason for each event and permission.
name: cozybot
description: Says before the merge whether a GitOps change would hang an install or break an upgrade.
public: false

# `cozybot setup` puts the address of your server in both.
url: https://cozybot.example.com
hook_attributes:
  url: https://cozybot.example.com/webhook

default_events:
  - check_run
  - check_suite
  - issue_comment
  - merge_group
  - pull_request
  - push

default_permissions:
  checks: write
  contents: read
  issues: read
  merge_queues: read
  metadata: read
  pull_requests: write
