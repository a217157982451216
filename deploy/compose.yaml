# See docs/deploy.md.
name: cozybot

services:
  cozybot:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    restart: unless-stopped
    # For a proxy on this machine that ends TLS.
    ports: ["127.0.0.1:8000:8000"]
    environment:
      COZYBOT_ENV_FILE: /run/secrets/cozybot.env
      COZYBOT_PRIVATE_KEY_FILE: /run/secrets/app.pem
    secrets: [app.pem, cozybot.env]
    volumes: ["data:/data"]
    tmpfs: [/tmp]
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    mem_limit: 4g
    pids_limit: 1024
    stop_grace_period: 30s

secrets:
  app.pem:
    file: ${COZYBOT_CREDENTIALS:-/etc/cozybot}/app.pem
  cozybot.env:
    file: ${COZYBOT_CREDENTIALS:-/etc/cozybot}/cozybot.env

volumes:
  data:
