"""Which releases are certain to be in the cluster when another one is installed."""

from collections import defaultdict
from collections.abc import Iterable

from rules.model.release import Plan, ReleaseKey, Role

_FROM_THE_ROOT = Role.ROOT, Role.INSTALLED


class Ordering:
    def __init__(self, plans: Iterable[Plan] = ()) -> None:
        self._plans: dict[ReleaseKey, Plan] = {}
        self._nested: dict[ReleaseKey, list[ReleaseKey]] = defaultdict(list)
        self._platform: set[ReleaseKey] = set()
        self._known: dict[ReleaseKey, frozenset[ReleaseKey]] = {}
        for plan in plans:
            self.add(plan)

    def add(self, plan: Plan) -> None:
        """Parents must be added before their children."""
        self._known.clear()
        self._plans[plan.key] = plan
        if plan.role in _FROM_THE_ROOT:
            self._platform.add(plan.key)
        elif plan.parent and plan.role is Role.NESTED:
            self._nested[plan.parent].append(plan.key)
            if plan.parent in self._platform:
                self._platform.add(plan.key)

    def in_platform(self, key: ReleaseKey) -> bool:
        """Whether a fresh install has this release before any tenant does anything."""
        return key in self._platform

    def before(self, key: ReleaseKey) -> frozenset[ReleaseKey]:
        """All that it waits for, its parent, and all before the parent. Some may not exist."""
        if key not in self._known:
            plan = self._plans[key]
            earlier = self._reachable({dependency.target for dependency in plan.depends_on})
            if plan.parent:
                earlier |= {plan.parent, *self.before(plan.parent)}
            if plan.role in (Role.APPLICATION, Role.SPARE):
                earlier |= self._platform
            self._known[key] = frozenset(earlier - {key})
        return self._known[key]

    def awaited(self, key: ReleaseKey) -> frozenset[ReleaseKey]:
        """All that must be ready before it starts. Its parent is not: that is only applied by then."""
        plan = self._plans[key]
        awaited = self._reachable({dependency.target for dependency in plan.depends_on})
        return frozenset(awaited | (self.awaited(plan.parent) if plan.parent else set()))

    def _reachable(self, frontier: set[ReleaseKey]) -> set[ReleaseKey]:
        reached: set[ReleaseKey] = set()
        while frontier:
            reached |= frontier
            plans = filter(None, map(self._plans.get, frontier))
            awaited = {dependency.target for plan in plans for dependency in plan.depends_on}
            frontier = awaited.union(*filter(None, map(self._nested.get, frontier))) - reached
        return reached
