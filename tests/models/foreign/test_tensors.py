import io
import pickle
import sys
import zipfile
from collections import OrderedDict
from types import ModuleType

import numpy as np
import pytest

from marianwrap.errors import InputError
from marianwrap.models.foreign.tensors import read_tensors

VALUES = np.arange(12, dtype=np.float16)
STORAGE = object()


class Call:
    def __init__(self, function, *arguments):
        self.call = function, arguments

    def __reduce__(self):
        return self.call


@pytest.fixture
def checkpoint(tmp_path, monkeypatch):
    """Writes views of VALUES as torch.save does, with stand-ins for the names that it pickles."""
    storage_type = type("HalfStorage", (), {"__module__": "torch"})
    rebuild = type("_rebuild_tensor_v2", (), {"__module__": "torch._utils"})
    for named in storage_type, rebuild:
        monkeypatch.setitem(sys.modules, named.__module__, ModuleType(named.__module__))
        setattr(sys.modules[named.__module__], named.__name__, named)

    class Pickler(pickle.Pickler):
        def persistent_id(self, value):
            return ("storage", storage_type, "0", "cpu", len(VALUES)) if value is STORAGE else None

    def write(zipped, extra=(), **views):
        state = OrderedDict(extra)
        state._metadata = {"": {"version": 1}}
        for name, view in views.items():
            state[name] = Call(rebuild, STORAGE, *view, False, OrderedDict())
        pickled, path = io.BytesIO(), tmp_path / "pytorch_model.bin"
        Pickler(pickled, 2).dump(state)
        if zipped:
            with zipfile.ZipFile(path, "w") as archive:
                archive.writestr("archive/data.pkl", pickled.getvalue())
                archive.writestr("archive/data/0", VALUES.tobytes())
        else:
            head = b"".join(pickle.dumps(one, 2) for one in (0x1950A86A20F9469CFC6C, 1001, {}))
            tail = pickle.dumps(["0"], 2) + len(VALUES).to_bytes(8, "little") + VALUES.tobytes()
            path.write_bytes(head + pickled.getvalue() + tail)
        return path

    return write


both_formats = pytest.mark.parametrize("zipped", [True, False])


@both_formats
def test_offsets_and_strides(checkpoint, zipped):
    tensors = read_tensors(checkpoint(zipped, row=(9, (3,), (1,)), turned=(0, (3, 2), (1, 3))))
    assert tensors["row"].tolist() == [9, 10, 11]
    assert tensors["turned"].tolist() == [[0, 3], [1, 4], [2, 5]]
    assert tensors["row"].dtype == np.float32


@both_formats
def test_runs_no_code(checkpoint, zipped, tmp_path):
    path = checkpoint(zipped, {"weight": Call(open, str(tmp_path / "ran"), "w")})
    with pytest.raises(InputError, match=r"asks for _?io\.open"):
        read_tensors(path)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("view", [(10, (3,), (1,)), (0, (3,), (-1,)), (0, (10**9,), (0,))])
def test_a_view_stays_inside_its_storage(checkpoint, view):
    with pytest.raises(InputError, match="damaged"):
        read_tensors(checkpoint(True, weight=view))


@both_formats
def test_cut_short_anywhere(checkpoint, zipped):
    path = checkpoint(zipped, weight=(0, (12,), (1,)))
    whole = path.read_bytes()
    for length in range(0, len(whole), 7):
        path.write_bytes(whole[:length])
        with pytest.raises(InputError):
            read_tensors(path)


def test_safetensors_types(save_safetensors, tmp_path):
    path = tmp_path / "model.safetensors"
    for kind, stored in ("F16", np.float16([1, -2.5])), ("BF16", np.uint16([0x3F80, 0xC020])):
        save_safetensors(path, {"weight": stored}, kind)
        assert read_tensors(path)["weight"].tolist() == [1, -2.5]
    path.write_bytes(path.read_bytes()[:-2])
    with pytest.raises(InputError, match="cut short"):
        read_tensors(path)
    save_safetensors(path, {"weight": np.int8([1])}, "I8")
    with pytest.raises(InputError, match="quantised"):
        read_tensors(path)
