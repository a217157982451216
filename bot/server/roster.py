"""Which repositories the server works for, and what becomes of their data when that ends."""

import logging
from dataclasses import dataclass

import sqlalchemy as sql

from bot.errors import CozybotError
from bot.github.app import App
from bot.github.errors import TransientError
from bot.github.model import Repository
from bot.github.triggers import Uninstalled
from bot.server.database import OF_REPOSITORY, REPOSITORIES, Database
from bot.server.queue import Queue
from bot.server.storage import Storage

log = logging.getLogger(__name__)

EVERYBODY = "*"


class Owners:
    """The accounts to serve. With none named, the App's own."""

    def __init__(self, app: App, named: frozenset[str]) -> None:
        self._app = app
        self._logins = named

    def allow(self, login: str) -> bool:
        if not self._logins:
            if not (owner := self._app.owner()):
                raise CozybotError("No user or organization owns the App. Set COZYBOT_ALLOWED_OWNERS.")
            self._logins = frozenset({owner.lower()})
        return not self.refuse(login)

    def refuse(self, login: str) -> bool:
        """Without asking GitHub, so it is False while the App's owner is unknown."""
        return bool(self._logins) and not self._logins & {login.lower(), EVERYBODY}


@dataclass(frozen=True)
class Roster:
    app: App
    owners: Owners
    database: Database
    queue: Queue
    storage: Storage

    def admit(self, repository: Repository) -> bool:
        """Nothing is stored for a repository before this, so that all of it can be found again."""
        if not self.owners.allow(repository.owner):
            log.warning("%s is not in COZYBOT_ALLOWED_OWNERS", repository.owner)
            return False
        if repository not in self._known(REPOSITORIES.c.id == repository.id):
            details = {"full_name": repository.full_name, "installation": repository.installation_id}
            self.database.put(REPOSITORIES, {"id": repository.id}, details)
        return True

    def survey(self) -> list[Repository]:
        """The repositories to serve. Any other is forgotten if GitHub confirms that the App has left it."""
        installed: list[Repository] = []
        for installation in self.app.installations():
            login = (installation.get("account") or {}).get("login", "")
            if not installation.get("suspended_at") and self.owners.allow(login):
                installed += self._repositories(installation["id"])
        ids = {each.id for each in installed}
        self._forget([each for each in self._known() if each.id not in ids and self.app.has_left(each)])
        return installed

    def uninstall(self, trigger: Uninstalled) -> None:
        known = self._known(REPOSITORIES.c.installation == trigger.installation_id)
        named = trigger.repository_ids
        self._forget([each for each in known if named is None or each.id in named])

    def drop_strays(self) -> None:
        """Delete the rows and this server's folders of repositories that are not on the roster."""
        # The folders first, since a repository is on the roster before it has one.
        for repository_id in set(self.storage.repository_ids()) - {each.id for each in self._known()}:
            self.storage.remove(repository_id)
        with self.database.transaction() as connection:
            for table in OF_REPOSITORY:
                connection.execute(
                    table.delete().where(table.c.repository.not_in(sql.select(REPOSITORIES.c.id)))
                )

    def _repositories(self, installation_id: int) -> list[Repository]:
        try:
            return list(self.app.repositories(installation_id))
        except TransientError:
            raise
        except CozybotError as error:  # One account's refusal must not cost the others their turn.
            log.warning("installation %d cannot be listed: %s", installation_id, error)
            return []

    def _forget(self, repositories: list[Repository]) -> None:
        for repository in repositories:
            self.queue.forget(repository.id)
            with self.database.transaction() as connection:
                connection.execute(REPOSITORIES.delete().filter_by(id=repository.id))
            log.info("forgot %s, which the App has left", repository.full_name)
        if repositories:
            self.drop_strays()

    def _known(self, *conditions: sql.ColumnElement[bool]) -> list[Repository]:
        with self.database.transaction() as connection:
            return [Repository(*row) for row in connection.execute(REPOSITORIES.select().where(*conditions))]
