"""Access to a model's files, in a local folder or on the Hugging Face Hub."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any

from gistmap.errors import GistmapError

CURE = "Give a folder that holds the model with --encoder FOLDER, or use --encoder none."


class DamagedFile(GistmapError):
    """A model's file cannot be parsed."""


@contextmanager
def parsing(path: Path) -> Iterator[None]:
    """Report any failure to parse `path` as a `DamagedFile`."""
    try:
        yield
    except Exception as error:  # each format's library has its own exceptions
        raise DamagedFile(f"Cannot read {path} ({error}). {CURE}") from error


class Source:
    """A model in the folder `name`."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._used: dict[str, Path] = {}

    def find(self, *candidates: str) -> Path | None:
        """The local path of the first of these files that the model has."""
        for file in candidates:
            if PureWindowsPath(file).anchor or ".." in PureWindowsPath(file).parts:
                raise self.refusal(f"it refers to {file}, which is outside its folder")
            if path := self._locate(PurePosixPath(file).as_posix()):
                self._used[file] = path
                return path
        return None

    def require(self, file: str) -> Path:
        if path := self.find(file):
            return path
        raise self.refusal(f"it has no {file}")

    def json(self, *candidates: str) -> Any:
        """The content of the first of these files that the model has, or an empty dict."""
        if path := self.find(*candidates):
            with parsing(path):
                return json.loads(path.read_bytes())
        return {}

    def refusal(self, cause: str) -> GistmapError:
        return GistmapError(
            f"Cannot use the encoder {self.name}: {cause}. Name another with --encoder, or pass "
            "the loaded model in Python: GistMap(encoder=SentenceTransformer(...))."
        )

    @contextmanager
    def explaining_errors(self) -> Iterator[None]:
        """Report any failure to read, compile or run the model as a refusal."""
        try:
            yield
        except GistmapError:
            raise
        except KeyError as error:
            raise self.refusal(f"its files have no entry {error}") from error
        except Exception as error:  # each of four libraries has its own exceptions
            raise self.refusal(str(error).rstrip(". \n")) from error

    def version(self) -> str:
        """A digest of every file found so far, so that it covers settings and weights alike."""
        listing = sorted((file, file_digest(path)) for file, path in self._used.items())
        return hashlib.sha256(json.dumps(listing).encode()).hexdigest()

    def _locate(self, file: str) -> Path | None:
        path = Path(self.name, file)
        return path if path.is_file() else None


class HubSource(Source):
    """One commit of a Hub model. Files are downloaded when they are first asked for."""

    def __init__(self, name: str, commit: str | None, *, force_download: bool = False) -> None:
        super().__init__(name)
        self._commit, self._force_download = commit, force_download
        config = self._locate("config.json")
        if config is None:
            raise self._failure("not found")
        self._commit = config.parent.name

    def version(self) -> str:
        return str(self._commit)

    def _locate(self, file: str) -> Path | None:
        import huggingface_hub as hub
        from huggingface_hub import constants

        constants.HF_HUB_DISABLE_TELEMETRY = True  # it may have been imported before gistmap
        try:
            cached = hub.try_to_load_from_cache(self.name, file, revision=self._commit)
            if self._commit and cached is hub._CACHED_NO_EXIST:
                return None
            options: dict[str, Any] = {"force_download": self._force_download}
            return Path(hub.hf_hub_download(self.name, file, revision=self._commit, **options))
        except Exception as error:  # the client raises its HTTP library's errors too
            # Its EntryNotFoundError also stands for an outage, so only the status can be trusted.
            status = _http_status(error) or _http_status(error.__cause__)
            if status == 404:
                return None
            cause = f"HTTP status {status}" if status else type(error.__cause__ or error).__name__
            raise self._failure(f"{file}: {cause}") from error

    def _failure(self, cause: str) -> GistmapError:
        return GistmapError(
            f"The encoder {self.name} is not a folder here, and could not be fetched from the "
            f"Hugging Face Hub ({cause}), where names have the form OWNER/MODEL. If the name is "
            f"right, try again later. {CURE}"
        )


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _http_status(error: BaseException | None) -> int | None:
    return getattr(getattr(error, "response", None), "status_code", None)
