"""What `GET /metrics` reports, besides the process's own figures."""

from prometheus_client import Counter, Gauge, Histogram

DELIVERIES = Counter("cozybot_deliveries", "Webhook deliveries, by what became of them.", ["outcome"])
UNFINISHED_JOBS = Gauge("cozybot_unfinished_jobs", "Jobs that are waiting or running.")
RETRIES = Counter("cozybot_retries", "Steps that met a passing failure at GitHub.")
ABANDONED_JOBS = Counter("cozybot_abandoned_jobs", "Jobs that could not publish all of their result.")
CHECKS = Counter("cozybot_checks", "Concluded check runs.", ["conclusion"])
REVIEW_SECONDS = Histogram(
    "cozybot_review_seconds",
    "Time to fetch and review a pull request.",
    buckets=(0.5, 1, 2, 5, 10, 20, 30, 60, 120, 300),
)
