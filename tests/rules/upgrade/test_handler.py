import pytest

from rules.upgrade.handler import Handler
from rules.upgrade.hazard import Action, Remedy, Target

WEB = Target("apps", "Deployment", "shop", "web", {"app": "web"})


@pytest.mark.parametrize(
    "script",
    [
        "kubectl delete deployment web -n shop",
        "kubectl --namespace=shop delete --wait deploy/other deploy/web 2>/dev/null || true",
        "kubectl -n shop delete \\\n  deployments.v1.apps,services -l app=web",
        'NS="${NS:-shop}"\nname=web\nkubectl -n "$NS" delete deploy "${name}"',
        'for each in api web; do\n  kubectl delete deploy "$each" -n shop\ndone',
        'drop() {\n  kubectl -n "$1" delete "$2" "$3"\n}\ndrop shop deployment web',
        "kubectl get deploy -n shop -o name | grep -E 'api|web$' | xargs kubectl delete -n shop",
        'echo "Deleting" && out=$(kubectl delete deploy --all -n shop)',
        "kubectl delete all -n shop -l app=web",
        "kubectl delete deploy -nshop -l 'app in (api, web),!tier'",
        'kubectl delete deploy -n shop -l "app=$name,$key=x"',
        'echo "$(kubectl delete deploy web -n shop)" && sleep 1',
        'echo "kubectl delete deploy web -n shop" | sh',
    ],
)
def test_it_deletes(script):
    assert Handler("it", script).performs(Remedy(Action.DELETE, WEB))


@pytest.mark.parametrize(
    "script",
    [
        "# kubectl delete deployment web -n shop",
        'echo "run kubectl delete deployment web -n shop"',
        "kubectl delete deployment web -n shop --dry-run=server",
        "kubectl delete deployment web -n other",
        "kubectl delete deployment web-2 -n shop",
        "kubectl delete service web -n shop",
        "kubectl delete deployments.other.example web -n shop",
        "kubectl delete deploy -n shop -l app=api",
        "kubectl delete deploy -n shop -l app!=web",
        "kubectl scale deploy web -n shop --replicas=0; kubectl delete pod -l app=web",
        'kubectl scale deploy web\nfor each in api db; do kubectl delete deploy "$each"; done',
        "kubectl get deploy -n shop -o name | grep '^api' | xargs kubectl delete -n shop",
        'kubectl delete deploy "$name" -n shop',
        "kubectl delete deploy web -nother",
        "kubectl delete deploy -n shop -l 'app in (api, db)'",
        "kubectl delete deploy -n shop -l 'app notin (web)'",
        "kubectl delete deploy -n shop -l '!app'",
        'kubectl get deploy web -n shop && echo "Now run kubectl delete deploy web -n shop"',
        "if true; then echo 'kubectl delete deploy web -n shop' >&2; fi",
    ],
)
def test_it_does_not_delete(script):
    assert not Handler("it", script).performs(Remedy(Action.DELETE, WEB))


@pytest.mark.parametrize(
    ("script", "action", "performs"),
    [
        ("kubectl annotate deploy web helm.sh/resource-policy=keep", Action.KEEP, True),
        ('MARK="helm.sh/resource-policy=keep"\nkubectl annotate deploy web "$MARK"', Action.KEEP, True),
        ("kubectl annotate deploy web helm.sh/resource-policy-", Action.KEEP, False),
        ("kubectl annotate deploy web meta.helm.sh/release-name-", Action.ADOPT, False),
        (
            """kubectl patch deploy web -p '{"annotations":\n{"helm.sh/resource-policy": "keep"}}'""",
            Action.KEEP,
            True,
        ),
        ("kubectl annotate deploy web seen=true", Action.ADOPT, False),
        ("kubectl get deploy web -o json | jq .x=1 | kubectl apply -f -", Action.PATCH, True),
        ("kubectl get deploy web -o json | jq .x", Action.PATCH, False),
    ],
)
def test_other_actions(script, action, performs):
    assert Handler("it", script).performs(Remedy(action, WEB)) == performs


@pytest.mark.parametrize(
    ("flags", "runs_in", "performs"),
    [("", "shop", True), ("", "other", False), ("$FLAGS", "other", True), ("-n shop", "other", True)],
)
def test_with_no_namespace_it_acts_where_it_runs(flags, runs_in, performs):
    handler = Handler("it", f"kubectl delete deploy web {flags}", namespace=runs_in)
    assert handler.performs(Remedy(Action.DELETE, WEB._replace(plural="deployments"))) == performs
