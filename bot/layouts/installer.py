"""Plays one preset's install: each release is rendered against the cluster that it would find."""

from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import chain

from msgspec.structs import replace

from bot.layouts.layout import Layout
from bot.layouts.precedent import Played, Precedent
from bot.layouts.records import Record
from bot.layouts.setup import Declared, Setup
from bot.layouts.tenants import application_plans, spare_plans, stand_in_tenant
from bot.layouts.turns import finished, idle
from bot.render.manifests import manifest
from bot.render.renderer import Renderer
from bot.yaml11 import merge
from rules.model.location import Location
from rules.model.ordering import Ordering
from rules.model.preset import Preset
from rules.model.release import Cause, Failure, Plan, Release, ReleaseKey, Render, Role

MOST_RELEASES = 5_000
MOST_NESTING = 8
_ROLES = {role: rank for rank, role in enumerate(Role)}
_NEVER_TAKEN_OVER = Role.ROOT, Role.SPARE


class Installer:
    def __init__(
        self,
        layout: Layout,
        renderer: Renderer,
        setup: Setup,
        *,
        unchanged: Preset | None = None,
        known: Record | Precedent | None = None,
    ) -> None:
        """`unchanged` is the preset without the setup's option. Releases that come out alike are shared."""
        self._layout, self._profile = layout, layout.profile
        self._renderer, self._setup = renderer, setup
        self._unchanged = unchanged
        self._begin(known)

    def _begin(self, known: Record | Precedent | None) -> None:
        """With an empty cluster, and the root chart's render under way."""
        self._known = known
        given = tuple(manifest(body, "") for body in (*self._profile.objects, *self._setup.objects))
        self._site = self._layout.site(self._renderer, Render(given))
        self._declared = Declared()
        self._ordering = Ordering()
        # Its depth, and then all else that releases are listed by.
        self._ranks: dict[ReleaseKey, tuple[int, int, str, str]] = {}
        self._releases: dict[ReleaseKey, Release] = {}
        self._eventual: dict[ReleaseKey, Render] = {}
        self._earlier: dict[frozenset[ReleaseKey], list[Release]] = {}
        self._taken_over: list[Release] = []
        self._readers: set[ReleaseKey] = set()
        self._stragglers: set[ReleaseKey] = set()
        self._root = self._site.root(self._setup)
        self._root_render = self._site.start(self._root, [])

    def makes_a_difference(self) -> bool:
        """Whether the option reaches any release."""
        root, plain = finished(self._root_render), self._unchanged
        return plain is None or _outcome(root) != _outcome(plain.root.render) or bool(self._setup.overrides)

    def install(self) -> Played:
        played = self._play()
        while isinstance(self._known, Precedent) and (
            revised := self._known.revised(played, self._taken_over, self._site)
        ):
            self._begin(revised)
            played = self._play()
        return played

    def _play(self) -> Played:
        root = finished(self._root_render)
        self._declared = declared = self._layout.declared(root, self._renderer.cache)
        self._site.give(declared.provided)
        self._admit([self._root])
        self._run([*declared.plans, *self._record(self._root, root)])
        platform = self._in_order()
        eventual = self._too_early(platform)
        self._site.give(Render(stand_in_tenant(platform, self._profile)))
        self._run(application_plans(platform, declared, self._profile))
        self._eventual = {key: finished(render) for key, render in eventual.items()}
        return Played(self._preset(), frozenset(self._readers), frozenset(self._stragglers))

    def add_spares(self, elsewhere: Iterable[Release], wanted: Callable[[Plan], bool]) -> Preset | None:
        """Also render the charts that neither this preset nor those releases use. None if there are none."""
        plans = spare_plans([*self._releases.values(), *elsewhere], self._declared, self._profile)
        if not (chosen := list(filter(wanted, plans))):
            return None
        self._run(chosen)
        return self._preset()

    def _preset(self) -> Preset:
        return Preset(
            name=self._setup.preset,
            profile=self._profile,
            files=self._layout.files,
            root=self._releases[self._root.key],
            releases={release.key: release for release in self._in_order()},
            packages=self._declared.packages | self._site.unresolved(self._releases),
            sources=self._declared.sources,
            malformed=(*self._declared.malformed, *sorted(self._site.malformed, key=str)),
            given_objects=tuple(chain.from_iterable(each.objects for each in self._site.given)),
            given_apis=self._site.apis,
            eventual=self._eventual,
            option=self._setup.option,
            unchanged=self._unchanged,
        )

    def _run(self, plans: Iterable[Plan]) -> None:
        waiting = self._admit(plans)
        running: dict[Future[Render], Plan] = {}
        # Flux retries these until the rest of the cluster has what they lack, so they go last.
        retrying: list[Plan] = []
        in_time: set[ReleaseKey] | None = None
        while waiting or running or retrying:
            outcomes, pending, waiting = [], waiting, []
            for plan in pending:
                if (seen := self._sees(plan)) is None:
                    waiting.append(plan)
                elif isinstance(render := self._start(plan, seen), Future):
                    running[render] = plan
                else:
                    outcomes.append((plan, render))
            if running and not outcomes:
                with idle():
                    done = wait(running, return_when=FIRST_COMPLETED).done
                outcomes = [(running.pop(future), future.result()) for future in done]
            children = []
            for plan, render in outcomes:
                if self._may_heal(plan, render):
                    retrying.append(plan)
                else:
                    children += self._record(plan, render)
            if not outcomes:
                in_time = in_time or set(self._releases)
                # What is left failed, waits in a circle, or lacks what nothing before it brings.
                last = min(
                    waiting + retrying, key=lambda each: (len(self._ordering.before(each.key)), each.key)
                )
                waiting, retrying = (
                    [each for each in left if each is not last] for left in (waiting, retrying)
                )
                children = self._record(last, finished(self._start(last, self._independent_of(last))))
            waiting += self._admit(children)
        self._stragglers |= self._releases.keys() - in_time if in_time else set()

    def _admit(self, plans: Iterable[Plan]) -> list[Plan]:
        """Gives those that are still to be rendered."""
        admitted, taken, pending = [], [], list(plans)
        for plan in pending:
            if plan.key not in self._ranks:
                if override := self._setup.overrides.get(plan.key):
                    plan = replace(plan, values=merge(plan.values, override))
                depth = self._ranks[plan.parent][0] + 1 if plan.parent else 0
                self._ranks[plan.key] = depth, _ROLES[plan.role], *plan.key
                self._ordering.add(plan)
                if release := self._take_over(plan):
                    taken.append(release)
                    self._releases[plan.key] = release
                    pending += self._site.children(plan, release.render, self._declared)
                else:
                    admitted.append(plan)
        self._taken_over += taken
        self._site.reused(taken)
        return admitted

    def _take_over(self, plan: Plan) -> Release | None:
        if self._known is None or plan.role in _NEVER_TAKEN_OVER or self._is_too_much(plan):
            return None
        release = self._known.release_for(plan, self._site)
        if release and plan.key in self._known.readers:
            self._readers.add(plan.key)
        return release

    def _sees(self, plan: Plan) -> list[Release] | None:
        """The releases that it can notice, or None until they are all rendered. Most notice next to none."""
        near = [self._releases[key] for key in (plan.parent, self._root.key) if key in self._releases]
        if not self._site.reads_cluster(plan) and self._site.has_values(plan, near):
            return near
        self._readers.add(plan.key)
        before = self._ordering.before(plan.key)
        if (earlier := self._earlier.get(before)) is None:
            if not before <= self._releases.keys():
                return None
            earlier = self._earlier[before] = [
                self._releases[key] for key in sorted(before | {self._root.key})
            ]
        return earlier if self._site.has_values(plan, earlier) else None

    def _independent_of(self, plan: Plan) -> list[Release]:
        """The releases that install whether or not this one does."""
        before, in_platform = self._ordering.before, self._ordering.in_platform
        return [
            each
            for each in self._in_order()
            if each.key in before(plan.key) or (each.key != plan.key and plan.key not in before(each.key))
            if in_platform(each.key) or not in_platform(plan.key)
        ]

    def _too_early(self, platform: list[Release]) -> dict[ReleaseKey, Render | Future[Render]]:
        """Render again, in the finished platform, each that looks for what another brings later."""
        again = {}
        shared = self._unchanged.releases if self._unchanged else {}
        for release in platform:
            # Rules look at a release under an option only if the option affects it.
            if shared.get(release.key) is release:
                continue
            # Asking the whole platform first spares most releases a cluster of their own.
            if release.role is not Role.ROOT and self._site.would_find_more(release, platform):
                others = [each for each in platform if release.key not in (each.key, each.parent)]
                if self._site.would_find_more(release, others):
                    again[release.key] = self._site.start(release, others)
        return again

    def _start(self, plan: Plan, seen: list[Release]) -> Render | Future[Render]:
        if self._is_too_much(plan):
            reason = f"releases nest over {MOST_NESTING} deep, or number over {MOST_RELEASES:,}"
            return Render(failure=Failure(Cause.LIMIT, reason, Location(plan.location.path)))
        return self._site.start(plan, seen)

    def _is_too_much(self, plan: Plan) -> bool:
        return self._ranks[plan.key][0] >= MOST_NESTING or len(self._ranks) > MOST_RELEASES

    def _may_heal(self, plan: Plan, render: Render) -> bool:
        failed = render.failure is not None and render.failure.cause in (Cause.BROKEN, Cause.REFUSED)
        return failed and self._ordering.in_platform(plan.key) and self._site.reads_cluster(plan)

    def _record(self, plan: Plan, render: Render) -> list[Plan]:
        """Note the outcome, and give the releases that it declares."""
        same = self._known.twin_of(plan) if isinstance(self._known, Precedent) else None
        release = same if same and same.render is render else self._site.release(plan, render)
        twin = self._unchanged.releases.get(plan.key) if self._unchanged else None
        self._releases[plan.key] = twin if twin and _essence(twin) == _essence(release) else release
        return [] if plan.role is Role.SPARE else self._site.children(plan, render, self._declared)

    def _in_order(self) -> list[Release]:
        """An order that does not depend on which render finished first."""
        self._releases = {
            key: self._releases[key] for key in sorted(self._releases, key=self._ranks.__getitem__)
        }
        return list(self._releases.values())


def _outcome(render: Render) -> tuple[object, ...]:
    return render.digests, render.failure


def _essence(release: Release) -> tuple[object, ...]:
    return _outcome(release.render), release.role, [each.target for each in release.depends_on]
