"""The files that hold the App's credentials. GitHub hands these out only once."""

import os
import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile

from bot.errors import CozybotError


@dataclass(frozen=True)
class CredentialFiles:
    folder: Path

    @property
    def key(self) -> Path:
        return self.folder / "app.pem"

    @property
    def settings(self) -> Path:
        return self.folder / "cozybot.env"

    def prepare(self) -> None:
        """Fail now, and not after the App has been made."""
        for file in filter(os.path.lexists, (self.key, self.settings)):
            raise CozybotError(f"{file} exists already. Move it, or name another folder with --output.")
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            TemporaryFile(dir=self.folder).close()
        except OSError as error:
            raise CozybotError(f"Cannot write to {self.folder}: {error.strerror}.") from None

    def write(self, private_key: str, settings: Mapping[str, object]) -> None:
        values = {**settings, "private_key_file": self.key}
        lines = [
            f"COZYBOT_{name.upper()}={shlex.quote(str(value))}\n" for name, value in values.items() if value
        ]
        for path, text in (self.key, private_key), (self.settings, "".join(lines)):
            with open(path, "x", encoding="utf-8", opener=_private) as file:
                file.write(text)


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
