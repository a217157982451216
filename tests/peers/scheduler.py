"""A real kube-scheduler and DaemonSet controller, for the API server of `tests.peers.kubernetes`."""

import json
import time
from contextlib import contextmanager

from tests.peers.kubernetes import START_SECONDS, kubernetes_program, running


def scheduler(server):
    return _component(server, "kube-scheduler")


def daemon_set_controller(server):
    return _component(server, "kube-controller-manager", "--controllers=daemonset-controller")


@contextmanager
def _component(server, program, *flags):
    """Gives `wait(ask)`, which returns the first answer of `ask` that is not None."""
    config, log = server.folder / f"{program}.kubeconfig", server.folder / f"{program}.log"
    cluster = {"server": server.url, "certificate-authority": str(server.certificate)}
    config.write_text(
        json.dumps(
            {
                "clusters": [{"name": "test", "cluster": cluster}],
                "users": [{"name": "test", "user": {"token": server.token}}],
                "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
                "current-context": "test",
            }
        )
    )
    common = [f"--kubeconfig={config}", "--leader-elect=false", "--secure-port=0", "--kube-api-qps=1000"]

    def wait(ask):
        deadline = time.monotonic() + START_SECONDS
        while time.monotonic() < deadline and process.poll() is None:
            if (answer := ask()) is not None:
                return answer
            time.sleep(0.3)
        raise RuntimeError(log.read_text()[-2000:])

    with running([kubernetes_program(program), *common, *flags], log) as process:
        yield wait
