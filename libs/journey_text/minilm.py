"""all-MiniLM-L6-v2 on this machine's processor, through ONNX Runtime."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from pydantic import DirectoryPath

from journey_contracts.base import storable
from journey_runtime import Hopeless, Unavailable
from journey_runtime.filesystem import cache_folder
from journey_runtime.settings import SettingsGroup
from journey_text.windows import windows

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
TOKENIZER = "tokenizer.json"
WEIGHTS = "onnx/model_quantized.onnx"
WINDOW_TOKENS = 256


class MiniLmSettings(SettingsGroup):
    minilm_folder: DirectoryPath | None = None
    """A folder that holds the model, in place of the download."""


def download(report: Callable[[str], None] = lambda message: None) -> Path:
    """The model's folder in the cache. Once it is complete, this uses no network."""
    folder = cache_folder() / "models" / "all-MiniLM-L6-v2"
    # The hub's client renames a file into place, so one that exists is whole.
    if missing := _missing(folder):
        report(f"Downloading the embedding model {REPOSITORY} (23 MB)")
        _fetch(missing, folder)
    return folder


def _missing(folder: Path) -> list[str]:
    return [name for name in (TOKENIZER, WEIGHTS) if not (folder / name).is_file()]


def _fetch(names: Sequence[str], folder: Path) -> None:
    import httpx2
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import HfHubHTTPError, LocalEntryNotFoundError, XetDownloadError
    from huggingface_hub.utils.tqdm import disable_progress_bars

    cause = f"The embedding model {REPOSITORY} could not be downloaded"
    cure = f"or name a folder that holds its {TOKENIZER} and {WEIGHTS} in the settings"
    try:
        with disable_progress_bars():
            for name in names:
                hf_hub_download(REPOSITORY, name, local_dir=folder)
    except (httpx2.HTTPError, HfHubHTTPError, LocalEntryNotFoundError, XetDownloadError) as error:
        # The client reports most refusals as a missing local file, with the reply as its cause.
        reply = getattr(error, "response", None) or getattr(error.__cause__, "response", None)
        if reply is not None and reply.status_code in (401, 403, 404):
            raise Hopeless(
                f"{cause}: the model hub answered {reply.status_code}. Allow access to it, {cure}."
            ) from error
        raise Unavailable(f"{cause}. Check the network, {cure}.") from error
    except OSError as error:
        raise Hopeless(f"{cause} into {folder}: {error.strerror or error}.") from error


class Encoder:
    def __init__(self, folder: Path | None = None) -> None:
        """With no folder, the model comes from the cache, and is downloaded if it isn't there."""
        folder = folder or download()
        if missing := _missing(folder):
            raise Hopeless(
                f"The embedding model's folder {folder} has no {' and no '.join(missing)}. "
                f"Copy what is missing from {REPOSITORY}."
            )
        # Read at import. The call below comes too late to stop the first report.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.add_session_config_entry("session.inter_op.allow_spinning", "0")
        try:
            self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
            self._session = onnxruntime.InferenceSession(
                str(folder / WEIGHTS), options, providers=["CPUExecutionProvider"]
            )
        except Exception as error:  # Neither library has a narrower base class.
            raise Hopeless(
                f"The embedding model in {folder} is damaged. Remove it and fetch it again."
            ) from error
        # The file asks for both at 128 tokens, and padding that is averaged in blurs every vector.
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()

    def windows(self, heading: str, text: str) -> list[list[int]]:
        # All that is left of an empty text is the marks of its start and its end.
        first, last = self._tokenizer.encode("").ids
        runs = windows(self._tokens(heading), self._tokens(text), WINDOW_TOKENS - 2)
        return [[first, *run, last] for run in runs]

    def vector(self, window: Sequence[int]) -> list[float]:
        import numpy

        ids = numpy.array([window], dtype=numpy.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": numpy.ones_like(ids),
            "token_type_ids": numpy.zeros_like(ids),
        }
        token_vectors = self._session.run(None, inputs)[0][0]
        mean = token_vectors.mean(axis=0).astype(float)
        return list((mean / numpy.linalg.norm(mean)).tolist())

    def _tokens(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(storable(text), add_special_tokens=False).ids)
