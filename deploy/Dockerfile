# From the repository's root: docker build --file deploy/Dockerfile --tag cozybot .
FROM python:3.11-slim-bookworm AS build
COPY . /source
RUN python -m venv /opt/cozybot \
    && /opt/cozybot/bin/pip install --no-cache-dir --constraint /source/constraints.txt /source
# The pinned Helm and kustomize, so that the image downloads no program when it runs.
RUN /opt/cozybot/bin/python /source/deploy/copy_tools.py /opt/cozybot/bin

FROM python:3.11-slim-bookworm
RUN apt-get update \
    && apt-get install --yes --no-install-recommends git tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home cozybot \
    && install --directory --owner cozybot --mode 0700 /data
COPY --from=build /opt/cozybot /opt/cozybot
ENV PATH=/opt/cozybot/bin:$PATH \
    COZYBOT_HELM=/opt/cozybot/bin/helm \
    COZYBOT_KUSTOMIZE=/opt/cozybot/bin/kustomize \
    COZYBOT_DATA_DIR=/data
USER 10001
VOLUME /data
EXPOSE 8000
HEALTHCHECK CMD ["python", "-c", "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/healthz')"]
ENTRYPOINT ["tini", "--", "cozybot"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8000"]
