"""What `GET /metrics` reports, besides the process's own figures."""

from prometheus_client import Counter, Gauge, Histogram

DELIVERIES = Counter("cozybot_deliveries", "Webhook deliveries, by what became of them.", ["outcome"])
WEBHOOK_SECONDS = Histogram("cozybot_webhook_seconds", "Time to answer a webhook.")
QUEUE_DEPTH = Gauge("cozybot_queue_depth", "Unfinished jobs, of all servers.", ["queue", "state"])
RETRIES = Counter("cozybot_retries", "Steps that met a passing failure.")
ABANDONED_JOBS = Counter("cozybot_abandoned_jobs", "Jobs that could not publish all of their result.")
TAKEOVERS = Counter("cozybot_jobs_taken_over", "Jobs taken over from a server that was gone.")
CHECKS = Counter("cozybot_checks", "Concluded check runs.", ["conclusion"])
_SECONDS = 0.5, 1, 2, 5, 10, 20, 30, 60, 120, 300, 900, 3600
REVIEW_SECONDS = Histogram(
    "cozybot_review_seconds", "Time to fetch and review a pull request.", buckets=_SECONDS
)
VERDICT_SECONDS = Histogram(
    "cozybot_verdict_seconds", "Time from an accepted webhook to its concluded check.", buckets=_SECONDS
)
RENDERS = Counter("cozybot_render_cache", "Renders that checks asked for: a hit or a miss.", ["result"])
RENDERED_AHEAD = Counter("cozybot_rendered_ahead", "Pushed branches that were rendered ahead of any check.")
QUOTA = Gauge("cozybot_github_quota_remaining", "API calls left, as GitHub last said.", ["owner"])
DISK_BYTES = Gauge("cozybot_disk_bytes", "Mirrors and caches, as of the last pruning.")
