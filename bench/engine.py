"""libergo's forward passes through ctypes, for the benchmark and the parity tests."""

import ctypes
import os
from ctypes import POINTER, byref, c_bool, c_char_p, c_float, c_size_t, c_uint32, c_void_p

from ergo_train import native
from ergo_train.errors import UserError


class _DeviceOptions(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("precision", c_char_p),
        ("kernels", c_char_p),
        ("threads", c_size_t),
    )


class _ReadingJob(ctypes.Structure):
    _fields_ = (
        ("n_tokens", c_size_t),
        ("ids", POINTER(c_uint32)),
        ("types", POINTER(c_uint32)),
        ("marks", POINTER(c_uint32)),
        ("states", POINTER(c_float)),
        ("breaks", POINTER(c_uint32)),
        ("n_breaks", c_size_t),
    )


def _checked(name, *arguments):
    error = native._Error()
    if getattr(native._library(), name)(*arguments, byref(error)):
        raise UserError(error.message.decode())


class Device:
    """A device and what is made on it, for use in a `with` block."""

    def __init__(self, kernels, threads, precision="f32"):
        self._made = []
        options = _DeviceOptions(b"cpu", precision.encode(), kernels.encode(), threads)
        self.device = self._make("ergo_device_open", "ergo_device_close", byref(options))
        describe = native._library().ergo_device_describe
        describe.restype = _DeviceOptions
        chosen = describe(self.device)
        self.kernels, self.threads = chosen.kernels.decode(), chosen.threads
        self.precision = chosen.precision.decode()

    def _make(self, create, release, *arguments):
        handle = c_void_p()
        try:
            _checked(create, *arguments, byref(handle))
        except UserError:
            self.__exit__()
            raise
        self._made.append((release, handle))
        return handle

    def __enter__(self):
        return self

    def __exit__(self, *_):
        while self._made:
            release, handle = self._made.pop()
            getattr(native._library(), release)(handle)


def _hub(progress):
    return (c_bool * 2)(False, progress)


def narrow_precisions(kernels):
    """Those that the kernels have on this processor."""
    found = []
    for precision in "int16", "int8", "bf16":
        try:
            with Device(kernels, 1, precision):
                found.append(precision)
        except UserError as error:
            print(f"{precision} is left out: {error}")
    return found


class Chooser(Device):
    def __init__(
        self, path, kernels="auto", threads=0, batch_tokens=512, progress=False, precision="f32"
    ):
        super().__init__(kernels, threads, precision)
        self.model = self._make(
            "ergo_choice_model_load", "ergo_choice_model_free", os.fsencode(path), _hub(progress)
        )
        self.runner = self._make(
            "ergo_choice_runner_create",
            "ergo_choice_runner_free",
            self.model,
            self.device,
            c_size_t(batch_tokens),
        )

    def choose(self, rows):
        """The results of one batch: see core/bind/engine.h."""
        return native.call("choose", self.model, self.runner, rows)


class Reader(Device):
    def __init__(self, path, kind, kernels="auto", threads=0, batch_tokens=2048):
        super().__init__(kernels, threads)
        model = self._make(
            "ergo_model_open", "ergo_model_close", os.fsencode(path), kind.encode(), _hub(False)
        )
        self.reader = self._make(
            "ergo_reader_create", "ergo_reader_free", model, self.device, c_size_t(batch_tokens)
        )

    def read(self, texts, width):
        """The flat states of each (ids, types, marks or None), as one batch."""

        def array(values):
            return None if values is None else (c_uint32 * len(values))(*values)

        states = [(c_float * (len(ids) * width))() for ids, _, _ in texts]
        jobs = [
            _ReadingJob(len(text[0]), *map(array, text), out)
            for text, out in zip(texts, states, strict=True)
        ]
        batch = (POINTER(_ReadingJob) * len(jobs))(*map(ctypes.pointer, jobs))
        _checked("ergo_reader_run", self.reader, batch, c_size_t(len(jobs)))
        return states
